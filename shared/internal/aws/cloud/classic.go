package cloud

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	registerClassic   = "RegisterInstancesWithLoadBalancer"
	deregisterClassic = "DeregisterInstancesFromLoadBalancer"
)

func (c *Cloud) describeClassic(ctx context.Context, name string) (model.Resource, bool, error) {
	out, err := call.SDK(ctx, c.elb, "DescribeLoadBalancers", name, c.clients.Classic.DescribeLoadBalancers,
		&classic.DescribeLoadBalancersInput{LoadBalancerNames: []string{name}})
	if err != nil || len(out.LoadBalancerDescriptions) == 0 {
		return model.Resource{}, false, unlessGone(err)
	}
	b := out.LoadBalancerDescriptions[0]
	name = aws.ToString(b.LoadBalancerName)
	shape := model.Shape{TargetType: model.TargetInstance, AddressType: model.IPv4}
	return model.Resource{
		ARN: c.home.Classic(name), Name: name, Kind: api.KindClassic, State: "active",
		VPC: aws.ToString(b.VPCId), Zones: slices.Sorted(slices.Values(b.AvailabilityZones)),
		DNSName: aws.ToString(b.DNSName), HostedZoneID: aws.ToString(b.CanonicalHostedZoneNameID), CreatedAt: aws.ToTime(b.CreatedTime),
		Group: model.TargetGroup{ARN: c.home.Classic(name), Name: name, Shape: shape},
	}, true, nil
}

func (c *Cloud) classicTags(ctx context.Context, name string) (map[string]string, error) {
	out, err := call.SDK(ctx, c.elb, "DescribeTags", name, c.clients.Classic.DescribeTags,
		&classic.DescribeTagsInput{LoadBalancerNames: []string{name}})
	if err != nil {
		return nil, err
	}
	return lo.SliceToMap(lo.FirstOrEmpty(out.TagDescriptions).Tags, func(t types.Tag) (string, string) {
		return aws.ToString(t.Key), aws.ToString(t.Value)
	}), nil
}

func (c *Cloud) classicHealth(ctx context.Context, name string) (map[model.Target]model.Health, error) {
	out, err := call.SDK(ctx, c.elb, "DescribeInstanceHealth", name, c.clients.Classic.DescribeInstanceHealth,
		&classic.DescribeInstanceHealthInput{LoadBalancerName: &name})
	if err != nil {
		return nil, err
	}
	targets := make(map[model.Target]model.Health, len(out.InstanceStates))
	for _, instance := range out.InstanceStates {
		description := strings.TrimPrefix(aws.ToString(instance.Description), "N/A")
		if state := classicState(aws.ToString(instance.State), description); state != "" {
			targets[model.Target{ID: aws.ToString(instance.InstanceId)}] = model.Health{State: state, Reason: description}
		}
	}
	return targets, nil
}

// classicState finds the newer API's state, which the Classic API gives mostly in prose.
func classicState(state, description string) string {
	says := func(words string) bool { return strings.Contains(description, words) }
	switch {
	case says("not currently registered"):
		return ""
	case says("deregistration"):
		return model.Draining
	case state == "InService":
		return model.Healthy
	case says("registration is still in progress"), says("has not passed the configured HealthyThreshold"):
		return model.Initial
	case state == "Unknown", says("transient error"):
		return model.Unavailable
	}
	return model.Unhealthy
}

func (c *Cloud) registerClassic(ctx context.Context, name string, targets []model.Target) error {
	_, err := call.SDK(ctx, c.registration, registerClassic, name, c.clients.Classic.RegisterInstancesWithLoadBalancer,
		&classic.RegisterInstancesWithLoadBalancerInput{LoadBalancerName: &name, Instances: classicInstances(targets)})
	return err
}

func (c *Cloud) deregisterClassic(ctx context.Context, name string, targets []model.Target) error {
	_, err := call.SDK(ctx, c.deregistration, deregisterClassic, name, c.clients.Classic.DeregisterInstancesFromLoadBalancer,
		&classic.DeregisterInstancesFromLoadBalancerInput{LoadBalancerName: &name, Instances: classicInstances(targets)})
	return err
}

func classicInstances(targets []model.Target) []types.Instance {
	return lo.Map(targets, func(t model.Target, _ int) types.Instance { return types.Instance{InstanceId: &t.ID} })
}
