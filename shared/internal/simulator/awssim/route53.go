package awssim

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// BalancerZoneID is the id of the hosted zone that holds every load balancer's own name.
const BalancerZoneID = "Z35SXDOTRQ7X7K"

// HostedZone is a zone in Route 53.
type HostedZone struct {
	model.HostedZone
	// OnChange sees the zone after each batch. The call is nil for an outside actor.
	OnChange func(*Call)

	records []types.ResourceRecordSet
}

type route53State struct {
	zones map[string]*HostedZone
	// changes holds when each change is in sync.
	changes map[string]time.Time
}

// CreateZone creates an empty hosted zone.
func (a *AWS) CreateZone(zone model.HostedZone) *HostedZone {
	a.zones = lo.Assign(a.zones, map[string]*HostedZone{zone.ID: {HostedZone: zone}})
	return a.zones[zone.ID]
}

// Zone returns a hosted zone, or nil.
func (a *AWS) Zone(id string) *HostedZone { return a.zones[id] }

// asListed spells a name as Route 53 lists it.
func asListed(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(name, ".")), "*", `\052`) + "."
}

// listOrder is Route 53's: by the labels from last to first, and then by type.
func listOrder(name string, kind types.RRType) string {
	labels := strings.Split(asListed(name), ".")
	slices.Reverse(labels)
	return strings.Join(labels, ".") + ".\x00" + string(kind)
}

func orderOf(set types.ResourceRecordSet) string { return listOrder(aws.ToString(set.Name), set.Type) }

// Answer returns the alias target or the first value of a record, or "".
func (z *HostedZone) Answer(name, kind string) string {
	set, _ := lo.Find(z.records, func(set types.ResourceRecordSet) bool { return orderOf(set) == listOrder(name, types.RRType(kind)) })
	if set.AliasTarget != nil {
		return strings.TrimSuffix(aws.ToString(set.AliasTarget.DNSName), ".")
	}
	return aws.ToString(lo.FirstOrEmpty(set.ResourceRecords).Value)
}

// Len counts the zone's record sets.
func (z *HostedZone) Len() int { return len(z.records) }

// Put is somebody's UPSERT of a record with one value. An empty value deletes the record.
func (z *HostedZone) Put(name, kind, value string) {
	z.records = slices.DeleteFunc(z.records, func(set types.ResourceRecordSet) bool { return orderOf(set) == listOrder(name, types.RRType(kind)) })
	if value != "" {
		z.records = append(z.records, types.ResourceRecordSet{
			Name: new(asListed(name)), Type: types.RRType(kind), TTL: aws.Int64(60), ResourceRecords: []types.ResourceRecord{{Value: &value}},
		})
	}
	if z.OnChange != nil {
		z.OnChange(nil)
	}
}

func (v view) zone(id *string) (*HostedZone, error) {
	if zone := v.zones[aws.ToString(id)]; zone != nil {
		return zone, nil
	}
	return nil, &types.NoSuchHostedZone{Message: message("No hosted zone found with ID: %s", aws.ToString(id))}
}

func zoneCall(operation string, id *string) *Call {
	return &Call{Service: Route53, Operation: operation, Resource: "arn:aws:route53:::hostedzone/" + aws.ToString(id)}
}

func (c client) GetHostedZone(ctx context.Context, in *route53.GetHostedZoneInput, _ ...func(*route53.Options)) (*route53.GetHostedZoneOutput, error) {
	return do(ctx, c, zoneCall("GetHostedZone", in.Id), func(v view) (*route53.GetHostedZoneOutput, error) {
		zone, err := v.zone(in.Id)
		if err != nil {
			return nil, err
		}
		described := types.HostedZone{Id: new("/hostedzone/" + zone.ID), Name: new(asListed(zone.Name)), Config: &types.HostedZoneConfig{PrivateZone: zone.Private}}
		return &route53.GetHostedZoneOutput{HostedZone: &described}, nil
	})
}

func (c client) ListResourceRecordSets(
	ctx context.Context, in *route53.ListResourceRecordSetsInput, _ ...func(*route53.Options),
) (*route53.ListResourceRecordSetsOutput, error) {
	return do(ctx, c, zoneCall("ListResourceRecordSets", in.HostedZoneId), func(v view) (*route53.ListResourceRecordSetsOutput, error) {
		zone, err := v.zone(in.HostedZoneId)
		if err != nil {
			return nil, err
		}
		sets := lo.Filter(zone.records, func(set types.ResourceRecordSet, _ int) bool {
			return in.StartRecordName == nil || orderOf(set) >= listOrder(*in.StartRecordName, in.StartRecordType)
		})
		slices.SortFunc(sets, func(a, b types.ResourceRecordSet) int { return cmp.Compare(orderOf(a), orderOf(b)) })
		size := min(int(lo.FromPtrOr(in.MaxItems, 300)), cmp.Or(v.PageSize, 300))
		if len(sets) <= size {
			return &route53.ListResourceRecordSetsOutput{ResourceRecordSets: sets}, nil
		}
		return &route53.ListResourceRecordSetsOutput{ResourceRecordSets: sets[:size], IsTruncated: true, NextRecordName: sets[size].Name, NextRecordType: sets[size].Type}, nil
	})
}

func (c client) ChangeResourceRecordSets(
	ctx context.Context, in *route53.ChangeResourceRecordSetsInput, _ ...func(*route53.Options),
) (*route53.ChangeResourceRecordSetsOutput, error) {
	call := zoneCall("ChangeResourceRecordSets", in.HostedZoneId)
	call.Write, call.Detail = true, strings.Join(convert(in.ChangeBatch.Changes, func(change types.Change) string {
		return fmt.Sprintf("%s %s %s", change.Action, change.ResourceRecordSet.Type, aws.ToString(change.ResourceRecordSet.Name))
	}), ", ")
	return do(ctx, c, call, func(v view) (*route53.ChangeResourceRecordSetsOutput, error) {
		zone, err := v.zone(in.HostedZoneId)
		if err != nil {
			return nil, err
		}
		records := slices.Clone(zone.records)
		for _, change := range in.ChangeBatch.Changes {
			if records, err = zone.changed(records, change); err != nil {
				return nil, &types.InvalidChangeBatch{Message: new("[" + err.Error() + "]")}
			}
		}
		id := "C" + strings.ToUpper(v.hexID())
		zone.records, v.changes = records, lo.Assign(v.changes, map[string]time.Time{id: v.at.Add(v.RecordSyncTime)})
		if zone.OnChange != nil {
			zone.OnChange(v.call)
		}
		return &route53.ChangeResourceRecordSetsOutput{ChangeInfo: &types.ChangeInfo{Id: new("/change/" + id), Status: types.ChangeStatusPending}}, nil
	})
}

// changed returns the records after one change of a batch. The roles may not use UPSERT, so it is refused.
func (z *HostedZone) changed(records []types.ResourceRecordSet, change types.Change) ([]types.ResourceRecordSet, error) {
	set := *change.ResourceRecordSet
	if set.Name = new(asListed(aws.ToString(set.Name))); set.AliasTarget != nil {
		alias := *set.AliasTarget
		alias.DNSName, set.AliasTarget = new(asListed(aws.ToString(alias.DNSName))), &alias
	}
	what := fmt.Sprintf("resource record set [name='%s', type='%s']", *set.Name, set.Type)
	at := slices.IndexFunc(records, func(other types.ResourceRecordSet) bool { return orderOf(other) == orderOf(set) })
	switch {
	case change.Action == types.ChangeActionDelete && at >= 0 && reflect.DeepEqual(records[at], set):
		return slices.Delete(records, at, at+1), nil
	case change.Action != types.ChangeActionCreate:
		return nil, fmt.Errorf("tried to %s %s but it was not found, or its values do not match", change.Action, what)
	case at >= 0 || z.Answer(*set.Name, "CNAME") != "":
		return nil, fmt.Errorf("tried to create %s but it already exists", what)
	case !strings.HasSuffix("."+*set.Name, "."+asListed(z.Name)):
		return nil, fmt.Errorf("%s is not permitted in zone %s", what, z.Name)
	case set.AliasTarget != nil && aws.ToString(set.AliasTarget.HostedZoneId) != BalancerZoneID:
		return nil, fmt.Errorf("tried to create an alias in %s, but the alias target name does not lie within the target zone", what)
	}
	return append(records, set), nil
}

func (c client) GetChange(ctx context.Context, in *route53.GetChangeInput, _ ...func(*route53.Options)) (*route53.GetChangeOutput, error) {
	call := &Call{Service: Route53, Operation: "GetChange", Resource: "arn:aws:route53:::change/" + aws.ToString(in.Id)}
	return do(ctx, c, call, func(v view) (*route53.GetChangeOutput, error) {
		syncedAt, known := v.changes[aws.ToString(in.Id)]
		if !known {
			return nil, &types.NoSuchChange{Message: message("Could not find resource with ID: %s", aws.ToString(in.Id))}
		}
		status := lo.Ternary(v.at.Before(syncedAt), types.ChangeStatusPending, types.ChangeStatusInsync)
		return &route53.GetChangeOutput{ChangeInfo: &types.ChangeInfo{Id: in.Id, Status: status}}, nil
	})
}
