package cloud

import (
	"context"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Route53 is the part of Route 53 that elbsync uses.
type Route53 interface {
	GetHostedZone(context.Context, *route53.GetHostedZoneInput, ...func(*route53.Options)) (*route53.GetHostedZoneOutput, error)
	ListResourceRecordSets(context.Context, *route53.ListResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error)
	ChangeResourceRecordSets(context.Context, *route53.ChangeResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error)
	GetChange(context.Context, *route53.GetChangeInput, ...func(*route53.Options)) (*route53.GetChangeOutput, error)
}

// How many record sets to ask for at once: of one name, and of a whole zone.
const (
	namePage = 20
	zonePage = 300
)

// HostedZone reads a zone, once for each container.
func (c *Cloud) HostedZone(ctx context.Context, id string) (model.HostedZone, error) {
	if zone, known := c.zones.Load(id); known {
		return zone.(model.HostedZone), nil
	}
	out, err := call.SDK(ctx, c.route53, "GetHostedZone", id, c.clients.Route53.GetHostedZone, &route53.GetHostedZoneInput{Id: &id})
	if err != nil {
		return model.HostedZone{}, err
	}
	described := lo.FromPtr(out.HostedZone)
	zone := model.HostedZone{ID: id, Name: plainName(described.Name), Private: lo.FromPtr(described.Config).PrivateZone}
	c.zones.Store(id, zone)
	return zone, nil
}

// RecordSets reads those of one name, or of the whole zone if the name is empty.
func (c *Cloud) RecordSets(ctx context.Context, zone, name string) (sets []model.RecordSet, err error) {
	in := route53.ListResourceRecordSetsInput{HostedZoneId: &zone, MaxItems: aws.Int32(zonePage)}
	if name != "" {
		in.StartRecordName, in.MaxItems = aws.String(strings.ReplaceAll(name, "*", escapedStar)), aws.Int32(namePage)
	}
	for {
		out, err := call.SDK(ctx, c.route53, "ListResourceRecordSets", zone, c.clients.Route53.ListResourceRecordSets, &in)
		if err != nil {
			return nil, err
		}
		// The listing starts at the name, and goes on with whatever follows it.
		for _, set := range out.ResourceRecordSets {
			if name == "" || plainName(set.Name) == name {
				sets = append(sets, toRecordSet(set))
			}
		}
		if !out.IsTruncated || name != "" && plainName(out.NextRecordName) != name {
			return sets, nil
		}
		in.StartRecordName, in.StartRecordType, in.StartRecordIdentifier = out.NextRecordName, out.NextRecordType, out.NextRecordIdentifier
	}
}

// escapedStar is how Route 53 lists a wildcard.
const escapedStar = `\052`

func plainName(name *string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(aws.ToString(name), ".")), escapedStar, "*")
}

func toRecordSet(in types.ResourceRecordSet) model.RecordSet {
	alias := lo.FromPtr(in.AliasTarget)
	return model.RecordSet{
		Name: plainName(in.Name), Type: string(in.Type), TTL: aws.ToInt64(in.TTL),
		Values: lo.Map(in.ResourceRecords, func(r types.ResourceRecord, _ int) string { return aws.ToString(r.Value) }),
		Alias:  model.Alias{DNSName: plainName(alias.DNSName), HostedZoneID: aws.ToString(alias.HostedZoneId), EvaluatesHealth: alias.EvaluateTargetHealth},
		Routed: in.SetIdentifier != nil || in.HealthCheckId != nil || in.TrafficPolicyInstanceId != nil,
	}
}

func fromRecordSet(set model.RecordSet) *types.ResourceRecordSet {
	out := &types.ResourceRecordSet{Name: aws.String(set.Name + "."), Type: types.RRType(set.Type)}
	if alias := set.Alias; alias.DNSName != "" {
		out.AliasTarget = &types.AliasTarget{DNSName: aws.String(alias.DNSName + "."), HostedZoneId: &alias.HostedZoneID, EvaluateTargetHealth: alias.EvaluatesHealth}
		return out
	}
	out.TTL = &set.TTL
	out.ResourceRecords = lo.Map(set.Values, func(value string, _ int) types.ResourceRecord { return types.ResourceRecord{Value: &value} })
	return out
}

// ChangeRecords makes one batch, and returns its id. It never uses UPSERT, which would overwrite anybody's record:
// a DELETE fails unless the record is as it was read, and a CREATE fails if there is one.
func (c *Cloud) ChangeRecords(ctx context.Context, zone, name string, change model.RecordChange) (id string, err error) {
	var batch types.ChangeBatch
	for _, set := range change.Delete {
		batch.Changes = append(batch.Changes, types.Change{Action: types.ChangeActionDelete, ResourceRecordSet: fromRecordSet(set)})
	}
	for _, set := range change.Create {
		batch.Changes = append(batch.Changes, types.Change{Action: types.ChangeActionCreate, ResourceRecordSet: fromRecordSet(set)})
	}
	out, err := call.SDK(ctx, c.route53, "ChangeResourceRecordSets", name+" in "+zone, c.clients.Route53.ChangeResourceRecordSets,
		&route53.ChangeResourceRecordSetsInput{HostedZoneId: &zone, ChangeBatch: &batch})
	if err != nil {
		return "", err
	}
	return path.Base(aws.ToString(lo.FromPtr(out.ChangeInfo).Id)), nil
}

// InSync tells whether all of a zone's name servers have the change.
func (c *Cloud) InSync(ctx context.Context, change string) (bool, error) {
	out, err := call.SDK(ctx, c.route53, "GetChange", change, c.clients.Route53.GetChange, &route53.GetChangeInput{Id: &change})
	return err == nil && lo.FromPtr(out.ChangeInfo).Status == types.ChangeStatusInsync, err
}
