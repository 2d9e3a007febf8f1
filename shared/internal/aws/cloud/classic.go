package cloud

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

const (
	registerClassic   = "RegisterInstancesWithLoadBalancer"
	deregisterClassic = "DeregisterInstancesFromLoadBalancer"
)

func (c *Cloud) describeClassic(ctx context.Context, name string) ([]plan.Balancer, error) {
	out, err := call.SDK(ctx, c.elb, "DescribeLoadBalancers", name, c.clients.Classic.DescribeLoadBalancers,
		&classic.DescribeLoadBalancersInput{LoadBalancerNames: []string{name}})
	if err != nil {
		return nil, err
	}
	var balancers []plan.Balancer
	for _, b := range out.LoadBalancerDescriptions {
		name := aws.ToString(b.LoadBalancerName)
		balancers = append(balancers, plan.Balancer{
			ARN: c.home.Classic(name), Name: name, Kind: api.KindClassic, State: "active",
			VPC: aws.ToString(b.VPCId), Zones: slices.Sorted(slices.Values(b.AvailabilityZones)),
			DNSName: aws.ToString(b.DNSName), CreatedAt: aws.ToTime(b.CreatedTime),
		})
	}
	return balancers, nil
}

func (c *Cloud) classicTags(ctx context.Context, name string) (map[string]string, error) {
	out, err := call.SDK(ctx, c.elb, "DescribeTags", name, c.clients.Classic.DescribeTags,
		&classic.DescribeTagsInput{LoadBalancerNames: []string{name}})
	if err != nil {
		return nil, err
	}
	tags := map[string]string{}
	for _, description := range out.TagDescriptions {
		for _, tag := range description.Tags {
			tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
		}
	}
	return tags, nil
}

func (c *Cloud) classicHealth(ctx context.Context, name string) (map[plan.Target]plan.Health, error) {
	out, err := call.SDK(ctx, c.elb, "DescribeInstanceHealth", name, c.clients.Classic.DescribeInstanceHealth,
		&classic.DescribeInstanceHealthInput{LoadBalancerName: &name})
	if err != nil {
		return nil, err
	}
	targets := make(map[plan.Target]plan.Health, len(out.InstanceStates))
	for _, instance := range out.InstanceStates {
		description := strings.TrimPrefix(aws.ToString(instance.Description), "N/A")
		if state := classicState(aws.ToString(instance.State), description); state != "" {
			targets[plan.Target{ID: aws.ToString(instance.InstanceId)}] = plan.Health{State: state, Reason: description}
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
		return plan.Draining
	case state == "InService":
		return plan.Healthy
	case says("registration is still in progress"), says("has not passed the configured HealthyThreshold"):
		return plan.Initial
	case state == "Unknown", says("transient error"):
		return plan.Unavailable
	}
	return plan.Unhealthy
}

func (c *Cloud) registerClassic(ctx context.Context, name string, targets []plan.Target) error {
	_, err := call.SDK(ctx, c.registration, registerClassic, name, c.clients.Classic.RegisterInstancesWithLoadBalancer,
		&classic.RegisterInstancesWithLoadBalancerInput{LoadBalancerName: &name, Instances: classicInstances(targets)})
	return err
}

func (c *Cloud) deregisterClassic(ctx context.Context, name string, targets []plan.Target) error {
	_, err := call.SDK(ctx, c.registration, deregisterClassic, name, c.clients.Classic.DeregisterInstancesFromLoadBalancer,
		&classic.DeregisterInstancesFromLoadBalancerInput{LoadBalancerName: &name, Instances: classicInstances(targets)})
	return err
}

func classicInstances(targets []plan.Target) []types.Instance {
	instances := make([]types.Instance, len(targets))
	for i := range targets {
		instances[i].InstanceId = &targets[i].ID
	}
	return instances
}
