package cloud

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	maxDescribeTags = 20
	elbPage         = 400
)

// Resource reads a load balancer of any kind, or a target group.
func (c *Cloud) Resource(ctx context.Context, arn string) (model.Resource, bool, error) {
	switch parsed := model.ParseARN(arn); parsed.Type {
	case model.ClassicARN:
		return c.describeClassic(ctx, parsed.Name)
	case model.GroupARN:
		groups, err := c.describeGroups(ctx, arn, elb.DescribeTargetGroupsInput{TargetGroupArns: []string{arn}})
		g, found := lo.First(groups)
		resource := model.Resource{ARN: arn, Name: g.Name, Kind: api.KindTargetGroup, VPC: g.VPC, Group: g}
		return resource, found, unlessGone(err)
	}
	return c.describeBalancer(ctx, arn, &elb.DescribeLoadBalancersInput{LoadBalancerArns: []string{arn}})
}

// BalancerNamed reads a load balancer by name, trying the Classic API last.
func (c *Cloud) BalancerNamed(ctx context.Context, name string) (model.Resource, bool, error) {
	balancer, found, err := c.describeBalancer(ctx, name, &elb.DescribeLoadBalancersInput{Names: []string{name}})
	if found || err != nil {
		return balancer, found, err
	}
	return c.describeClassic(ctx, name)
}

func (c *Cloud) describeBalancer(
	ctx context.Context, what string, in *elb.DescribeLoadBalancersInput,
) (model.Resource, bool, error) {
	out, err := call.SDK(ctx, c.elb, "DescribeLoadBalancers", what, c.clients.ELB.DescribeLoadBalancers, in)
	if err != nil || len(out.LoadBalancers) == 0 {
		return model.Resource{}, false, unlessGone(err)
	}
	b := out.LoadBalancers[0]
	state := lo.FromPtr(b.State)
	balancer := model.Resource{
		ARN: aws.ToString(b.LoadBalancerArn), Name: aws.ToString(b.LoadBalancerName), Kind: api.Kind(b.Type),
		VPC: aws.ToString(b.VpcId), DNSName: aws.ToString(b.DNSName), CreatedAt: aws.ToTime(b.CreatedTime),
		State: string(state.Code), StateReason: aws.ToString(state.Reason),
		HostedZoneID: aws.ToString(b.CanonicalHostedZoneId), DualStack: strings.HasPrefix(string(b.IpAddressType), "dualstack"),
	}
	for _, zone := range b.AvailabilityZones {
		balancer.Zones = append(balancer.Zones, aws.ToString(zone.ZoneName))
	}
	slices.Sort(balancer.Zones)
	return balancer, true, nil
}

// Tags reads the tags of one resource of any kind.
func (c *Cloud) Tags(ctx context.Context, arn string) (map[string]string, error) {
	if parsed := model.ParseARN(arn); parsed.Type == model.ClassicARN {
		return c.classicTags(ctx, parsed.Name)
	}
	tags, err := c.TagsOf(ctx, []string{arn})
	return tags[arn], err
}

// TagsOf reads the tags of groups, of listeners or of rules, by ARN. It fails if any one is gone.
func (c *Cloud) TagsOf(ctx context.Context, arns []string) (map[string]map[string]string, error) {
	all := make(map[string]map[string]string, len(arns))
	for chunk := range slices.Chunk(arns, maxDescribeTags) {
		out, err := call.SDK(ctx, c.elb, "DescribeTags", abridge(chunk), c.clients.ELB.DescribeTags,
			&elb.DescribeTagsInput{ResourceArns: chunk})
		if err != nil {
			return nil, err
		}
		for _, description := range out.TagDescriptions {
			all[aws.ToString(description.ResourceArn)] = lo.SliceToMap(description.Tags, keyAndValue)
		}
	}
	return all, nil
}

func keyAndValue(t types.Tag) (string, string) { return aws.ToString(t.Key), aws.ToString(t.Value) }

// written returns the error of a write to the resource. Our permissions rest on its tags,
// so IAM can answer for one that is gone before ELB does. That is no missing permission.
func (c *Cloud) written(ctx context.Context, arn string, err error) error {
	if call.Is(err, call.Denied) {
		if _, readErr := c.Tags(ctx, arn); call.Is(readErr, call.NotFound) {
			return readErr
		}
	}
	return err
}

// creationTags go in the create call, so that nothing of ours ever exists without its owner tag.
func creationTags(balancerARN string, copied map[string]string) []types.Tag {
	tags := []types.Tag{{Key: aws.String(api.TagOwner), Value: &balancerARN}}
	for _, key := range slices.Sorted(maps.Keys(copied)) {
		tags = append(tags, types.Tag{Key: &key, Value: aws.String(copied[key])})
	}
	return tags
}
