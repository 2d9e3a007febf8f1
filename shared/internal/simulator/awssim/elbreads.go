package awssim

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

type elbClient struct{ client }

// lookUp finds each of at most 20 things, or none.
func lookUp[T any](keys []string, find func(string) (T, error)) ([]T, error) {
	if len(keys) > 20 {
		return nil, invalid("A request can name at most 20 resources, not %d", len(keys))
	}
	all := make([]T, len(keys))
	for i, key := range keys {
		var err error
		if all[i], err = find(key); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func convert[T, U any](items []T, f func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

func (v view) visibleBalancers(classic bool) []Balancer {
	return slices.DeleteFunc(v.balancers.values(v.at), func(b Balancer) bool {
		return (b.Kind == api.KindClassic) != classic || !v.visible(b.CreatedAt)
	})
}

func (v view) balancerNamed(name string) (Balancer, error) {
	for b := range v.balancers.all(v.at) {
		if b.Name == name && b.Kind != api.KindClassic {
			return v.balancer(b.ARN)
		}
	}
	return Balancer{}, cmp.Or[error](checkBalancerName(name), errNoBalancer)
}

func (c elbClient) DescribeLoadBalancers(ctx context.Context, in *elb.DescribeLoadBalancersInput, _ ...func(*elb.Options)) (*elb.DescribeLoadBalancersOutput, error) {
	return do(ctx, c.client, read(ELB, "DescribeLoadBalancers"), func(v view) (_ *elb.DescribeLoadBalancersOutput, err error) {
		var all []Balancer
		switch {
		case len(in.Names) > 0 && len(in.LoadBalancerArns) > 0:
			err = invalid("Load balancer names and load balancer ARNs cannot be specified at the same time")
		case len(in.Names)+len(in.LoadBalancerArns) > 0 && (in.Marker != nil || in.PageSize != nil):
			err = invalid("Pagination is not supported when load balancer names or ARNs are specified")
		case len(in.Names) > 0:
			all, err = lookUp(in.Names, v.balancerNamed)
		case len(in.LoadBalancerArns) > 0:
			all, err = lookUp(in.LoadBalancerArns, v.balancerV2)
		default:
			all = v.visibleBalancers(false)
		}
		all, next, badPage := elbPage(v, all, in.Marker, in.PageSize)
		described := convert(all, func(b Balancer) types.LoadBalancer { return b.sdk(v.at) })
		return &elb.DescribeLoadBalancersOutput{LoadBalancers: described, NextMarker: next}, cmp.Or(err, badPage)
	})
}

func (c elbClient) DescribeTags(ctx context.Context, in *elb.DescribeTagsInput, _ ...func(*elb.Options)) (*elb.DescribeTagsOutput, error) {
	return do(ctx, c.client, read(ELB, "DescribeTags").about(in.ResourceArns...), func(v view) (*elb.DescribeTagsOutput, error) {
		if len(in.ResourceArns) == 0 {
			return nil, invalid("An ARN must be specified")
		}
		first := model.ParseARN(in.ResourceArns[0]).Type
		all, err := lookUp(in.ResourceArns, func(arn string) (types.TagDescription, error) {
			if model.ParseARN(arn).Type != first || isRule(arn) != isRule(in.ResourceArns[0]) || first == model.ClassicARN {
				return types.TagDescription{}, invalid("'%s' is not a valid ARN here: only one type of resource can be described at a time", arn)
			}
			tags, err := v.tagsOf(arn)
			return types.TagDescription{ResourceArn: &arn, Tags: convert(tagList(tags), func(t tag) types.Tag { return types.Tag{Key: &t.Key, Value: &t.Value} })}, err
		})
		return &elb.DescribeTagsOutput{TagDescriptions: all}, err
	})
}

func (c elbClient) DescribeListeners(ctx context.Context, in *elb.DescribeListenersInput, _ ...func(*elb.Options)) (*elb.DescribeListenersOutput, error) {
	return do(ctx, c.client, read(ELB, "DescribeListeners"), func(v view) (_ *elb.DescribeListenersOutput, err error) {
		var all []Listener
		switch {
		case (in.LoadBalancerArn == nil) == (len(in.ListenerArns) == 0):
			err = invalid("You must specify either listener ARNs or a load balancer ARN")
		case in.LoadBalancerArn == nil:
			all, err = lookUp(in.ListenerArns, v.listener)
		default:
			_, err = v.balancerV2(*in.LoadBalancerArn)
			all = slices.DeleteFunc(v.listeners[*in.LoadBalancerArn].values(v.at), func(l Listener) bool { return !v.visible(l.CreatedAt) })
		}
		all, next, badPage := elbPage(v, all, in.Marker, in.PageSize)
		return &elb.DescribeListenersOutput{Listeners: convert(all, Listener.sdk), NextMarker: next}, cmp.Or(err, badPage)
	})
}

func (v view) findGroups(in *elb.DescribeTargetGroupsInput) (all []Group, err error) {
	balancer := aws.ToString(in.LoadBalancerArn)
	switch {
	case min(len(in.Names), 1)+min(len(in.TargetGroupArns), 1)+min(len(balancer), 1) > 1:
		return nil, invalid("Only one of target group names, target group ARNs and a load balancer ARN can be specified")
	case len(in.TargetGroupArns) > 0:
		return lookUp(in.TargetGroupArns, v.group)
	case len(in.Names) > 0:
		return lookUp(in.Names, func(name string) (Group, error) {
			if g := v.groupNamed(name); g != nil {
				return v.group(g.ARN)
			}
			return Group{}, cmp.Or[error](checkName(name), errNoGroup)
		})
	case balancer != "":
		_, err = v.balancerV2(balancer)
	}
	for g := range v.groups.all(v.at) {
		if (balancer == "" || g.Balancer == balancer) && v.visible(g.CreatedAt) {
			all = append(all, *g)
		}
	}
	if balancer != "" && len(all) == 0 && v.NoGroupsIsAnError {
		return nil, cmp.Or[error](err, errNoGroup)
	}
	return all, err
}

func (c elbClient) DescribeTargetGroups(ctx context.Context, in *elb.DescribeTargetGroupsInput, _ ...func(*elb.Options)) (*elb.DescribeTargetGroupsOutput, error) {
	call := read(ELB, "DescribeTargetGroups")
	if in.LoadBalancerArn != nil {
		call.about(*in.LoadBalancerArn)
	}
	return do(ctx, c.client, call, func(v view) (*elb.DescribeTargetGroupsOutput, error) {
		all, err := v.findGroups(in)
		all, next, badPage := elbPage(v, all, in.Marker, in.PageSize)
		return &elb.DescribeTargetGroupsOutput{TargetGroups: convert(all, Group.sdk), NextMarker: next}, cmp.Or(err, badPage)
	})
}

func (v view) shownAttributes(g Group) []types.TargetGroupAttribute {
	return convert(tagList(merged(g.Attributes, nil, v.HiddenAttributes)), func(t tag) types.TargetGroupAttribute {
		return types.TargetGroupAttribute{Key: &t.Key, Value: &t.Value}
	})
}

func (c elbClient) DescribeTargetGroupAttributes(ctx context.Context, in *elb.DescribeTargetGroupAttributesInput, _ ...func(*elb.Options)) (*elb.DescribeTargetGroupAttributesOutput, error) {
	return do(ctx, c.client, read(ELB, "DescribeTargetGroupAttributes"), func(v view) (*elb.DescribeTargetGroupAttributesOutput, error) {
		g, err := v.group(aws.ToString(in.TargetGroupArn))
		return &elb.DescribeTargetGroupAttributesOutput{Attributes: v.shownAttributes(g)}, err
	})
}

func (c elbClient) DescribeTargetHealth(ctx context.Context, in *elb.DescribeTargetHealthInput, _ ...func(*elb.Options)) (*elb.DescribeTargetHealthOutput, error) {
	return do(ctx, c.client, read(ELB, "DescribeTargetHealth").about(aws.ToString(in.TargetGroupArn)), func(v view) (*elb.DescribeTargetHealthOutput, error) {
		g, err := v.group(aws.ToString(in.TargetGroupArn))
		if err != nil {
			return nil, err
		}
		targets := v.health(g)
		if len(in.Targets) > 0 {
			asked, err := wellFormed(g, targetIDs(in.Targets))
			if err != nil {
				return nil, err
			}
			targets = pick(targets, asked)
		}
		return &elb.DescribeTargetHealthOutput{TargetHealthDescriptions: convert(targets, Target.sdk)}, nil
	})
}

func pick(all []Target, asked []TargetID) []Target {
	return convert(asked, func(id TargetID) Target {
		if i := slices.IndexFunc(all, func(t Target) bool { return t.TargetID == id }); i >= 0 {
			return all[i]
		}
		return Target{TargetID: id, State: Unused, Reason: "Target.NotRegistered", Description: "Target is not registered to the target group"}
	})
}

func (t Target) sdk() types.TargetHealthDescription {
	return types.TargetHealthDescription{
		Target: &types.TargetDescription{Id: &t.ID, Port: &t.Port, AvailabilityZone: optional(t.Zone)},
		TargetHealth: &types.TargetHealth{
			State: types.TargetHealthStateEnum(t.State), Reason: types.TargetHealthReasonEnum(t.Reason), Description: optional(t.Description),
		},
	}
}
