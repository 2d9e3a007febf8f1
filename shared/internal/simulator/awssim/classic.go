package awssim

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
)

type classicClient struct{ client }

func (v view) classicNamed(name string) (Balancer, error) {
	if err := checkName(name); err != nil {
		return Balancer{}, err
	}
	return v.balancer(balancerARN(name))
}

func (v view) describeClassic(b Balancer) types.LoadBalancerDescription {
	g, _ := v.pool(b.ARN) // b was just found
	return types.LoadBalancerDescription{
		LoadBalancerName: &b.Name, CanonicalHostedZoneNameID: new(BalancerZoneID), DNSName: &b.DNSName, VPCId: &b.VPC, Scheme: new(b.scheme()), CreatedTime: &b.CreatedAt,
		AvailabilityZones: append([]string{}, b.Zones...),
		Instances:         convert(v.health(g), func(t Target) types.Instance { return types.Instance{InstanceId: &t.ID} }),
	}
}

func (c classicClient) DescribeLoadBalancers(ctx context.Context, in *classic.DescribeLoadBalancersInput, _ ...func(*classic.Options)) (*classic.DescribeLoadBalancersOutput, error) {
	return do(ctx, c.client, read(Classic, "DescribeLoadBalancers"), func(v view) (*classic.DescribeLoadBalancersOutput, error) {
		all, err := lookUp(in.LoadBalancerNames, v.classicNamed)
		if len(in.LoadBalancerNames) == 0 {
			all = v.visibleBalancers(true)
		}
		all, next, badPage := elbPage(v, all, in.Marker, in.PageSize)
		return &classic.DescribeLoadBalancersOutput{LoadBalancerDescriptions: convert(all, v.describeClassic), NextMarker: next}, cmp.Or(err, badPage)
	})
}

func (c classicClient) DescribeTags(ctx context.Context, in *classic.DescribeTagsInput, _ ...func(*classic.Options)) (*classic.DescribeTagsOutput, error) {
	return do(ctx, c.client, read(Classic, "DescribeTags").about(convert(in.LoadBalancerNames, balancerARN)...), func(v view) (*classic.DescribeTagsOutput, error) {
		if len(in.LoadBalancerNames) == 0 {
			return nil, invalid("A load balancer name must be specified")
		}
		all, err := lookUp(in.LoadBalancerNames, v.classicNamed)
		return &classic.DescribeTagsOutput{TagDescriptions: convert(all, func(b Balancer) types.TagDescription {
			return types.TagDescription{LoadBalancerName: &b.Name, Tags: convert(tagList(v.shownTags(b.Tags, b.CreatedAt)), func(t tag) types.Tag { return types.Tag{Key: &t.Key, Value: &t.Value} })}
		})}, err
	})
}

func (c classicClient) DescribeInstanceHealth(ctx context.Context, in *classic.DescribeInstanceHealthInput, _ ...func(*classic.Options)) (*classic.DescribeInstanceHealthOutput, error) {
	return do(ctx, c.client, read(Classic, "DescribeInstanceHealth").about(balancerARN(aws.ToString(in.LoadBalancerName))), func(v view) (*classic.DescribeInstanceHealthOutput, error) {
		g, err := v.pool(balancerARN(aws.ToString(in.LoadBalancerName)))
		if err != nil {
			return nil, err
		}
		targets, out := v.health(g), &classic.DescribeInstanceHealthOutput{}
		if len(in.Instances) > 0 {
			targets = pick(targets, instanceIDs(in.Instances))
		}
		for _, t := range targets {
			switch instance := v.instances.get(t.ID, v.at); {
			case instance == nil:
				return nil, &types.InvalidEndPointException{Message: message("Could not find EC2 instance %s.", t.ID)}
			case instance.State != Terminated || len(in.Instances) > 0:
				out.InstanceStates = append(out.InstanceStates, t.classic())
			}
		}
		return out, nil
	})
}

func (t Target) classic() types.InstanceState {
	state, reason, description := "OutOfService", "Instance", "Instance has failed at least the UnhealthyThreshold number of health checks consecutively."
	switch t.Reason {
	case "":
		state, reason, description = "InService", "N/A", "N/A"
	case "Elb.InitialHealthChecking":
		reason, description = "ELB", "Instance registration is still in progress."
	case "Target.InvalidState":
		description = "Instance is in stopped state."
	case "Target.NotInUse":
		description = "Instance is in the EC2 Availability Zone for which LoadBalancer is not configured to route traffic to."
	case "Target.NotRegistered":
		reason, description = "N/A", "Instance is not currently registered with the LoadBalancer."
	}
	return types.InstanceState{InstanceId: &t.ID, State: &state, ReasonCode: &reason, Description: &description}
}

func instanceIDs(instances []types.Instance) []TargetID {
	return convert(instances, func(in types.Instance) TargetID { return TargetID{ID: aws.ToString(in.InstanceId)} })
}

func (c classicClient) RegisterInstancesWithLoadBalancer(ctx context.Context, in *classic.RegisterInstancesWithLoadBalancerInput, _ ...func(*classic.Options)) (*classic.RegisterInstancesWithLoadBalancerOutput, error) {
	return changeTargets[classic.RegisterInstancesWithLoadBalancerOutput](ctx, c.client, Classic, "RegisterInstancesWithLoadBalancer",
		balancerARN(aws.ToString(in.LoadBalancerName)), instanceIDs(in.Instances), view.register)
}

func (c classicClient) DeregisterInstancesFromLoadBalancer(ctx context.Context, in *classic.DeregisterInstancesFromLoadBalancerInput, _ ...func(*classic.Options)) (*classic.DeregisterInstancesFromLoadBalancerOutput, error) {
	return changeTargets[classic.DeregisterInstancesFromLoadBalancerOutput](ctx, c.client, Classic, "DeregisterInstancesFromLoadBalancer",
		balancerARN(aws.ToString(in.LoadBalancerName)), instanceIDs(in.Instances), view.deregister)
}
