//go:build e2e

package e2e_test

import (
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
)

// This file is what an operator does to EC2 and ELB, and sees there.

type tags map[string]string

// web is the tags of an instance that selecting picks.
var web = tags{"role": "web"}

// selecting returns the tags that opt a resource in, and more.
func selecting(more tags) tags {
	all := tags{"elbsync:enabled": "true", "elbsync:match:role": "web"}
	maps.Copy(all, more)
	return all
}

// listening returns the tags of a load balancer with plain listeners.
func listening(ports ...int32) tags {
	listeners := tags{}
	for _, port := range ports {
		listeners[fmt.Sprint("elbsync:listener:", port)] = ""
	}
	return selecting(listeners)
}

func (t tags) forELB() (list []elbtypes.Tag) {
	for key, value := range t {
		list = append(list, elbtypes.Tag{Key: &key, Value: &value})
	}
	return list
}

func (t tags) forEC2() (list []ec2types.Tag) {
	for key, value := range t {
		list = append(list, ec2types.Tag{Key: &key, Value: &value})
	}
	return list
}

func (w *world) createNetwork() {
	vpc, err := w.EC2.CreateVpc(w.ctx, &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")})
	require.NoError(w.t, err)
	subnet, err := w.EC2.CreateSubnet(w.ctx, &ec2.CreateSubnetInput{
		VpcId: vpc.Vpc.VpcId, CidrBlock: new("10.0.0.0/20"), AvailabilityZone: new(localaws.Region + "a"),
	})
	require.NoError(w.t, err)
	w.vpc, w.subnet = *vpc.Vpc.VpcId, *subnet.Subnet.SubnetId
}

// launchPending returns the ids of instances that stay pending until boot.
func (w *world) launchPending(count int32, t tags) (ids []string) {
	w.t.Helper()
	output, err := w.EC2.RunInstances(w.ctx, &ec2.RunInstancesInput{
		ImageId: new("ami-12345678"), MinCount: &count, MaxCount: &count, SubnetId: &w.subnet,
		TagSpecifications: []ec2types.TagSpecification{{ResourceType: ec2types.ResourceTypeInstance, Tags: t.forEC2()}},
	})
	require.NoError(w.t, err)
	for _, instance := range output.Instances {
		ids = append(ids, *instance.InstanceId)
	}
	return ids
}

func (w *world) boot(ids ...string) {
	w.t.Helper()
	require.NoError(w.t, w.Boot(w.ctx, ids...))
}

func (w *world) launch(count int32, t tags) []string {
	w.t.Helper()
	ids := w.launchPending(count, t)
	w.boot(ids...)
	return ids
}

func (w *world) stop(ids ...string) {
	w.t.Helper()
	w.ok(w.EC2.StopInstances(w.ctx, &ec2.StopInstancesInput{InstanceIds: ids}))
}

func (w *world) terminate(ids ...string) {
	w.t.Helper()
	w.ok(w.EC2.TerminateInstances(w.ctx, &ec2.TerminateInstancesInput{InstanceIds: ids}))
}

func (w *world) tagInstances(t tags, ids ...string) {
	w.t.Helper()
	w.ok(w.EC2.CreateTags(w.ctx, &ec2.CreateTagsInput{Resources: ids, Tags: t.forEC2()}))
}

func (w *world) describe(id string) ec2types.Instance {
	w.t.Helper()
	output, err := w.EC2.DescribeInstances(w.ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{id}})
	require.NoError(w.t, err)
	return output.Reservations[0].Instances[0]
}

const alb, nlb = elbtypes.LoadBalancerTypeEnumApplication, elbtypes.LoadBalancerTypeEnumNetwork

type balancer struct{ name, arn, dnsName string }

// createUnresolved creates an NLB whose name does not exist yet.
func (w *world) createUnresolved(name string, scheme elbtypes.LoadBalancerSchemeEnum, t tags) balancer {
	w.t.Helper()
	return w.createBalancer(name, nlb, scheme, t)
}

func (w *world) createBalancer(name string, kind elbtypes.LoadBalancerTypeEnum, scheme elbtypes.LoadBalancerSchemeEnum, t tags) balancer {
	w.t.Helper()
	output, err := w.ELB.CreateLoadBalancer(w.ctx, &elb.CreateLoadBalancerInput{
		Name: &name, Type: kind, Scheme: scheme, Subnets: []string{w.subnet}, Tags: t.forELB(),
	})
	require.NoError(w.t, err)
	return balancer{name, *output.LoadBalancers[0].LoadBalancerArn, *output.LoadBalancers[0].DNSName}
}

// createResolved creates an internet-facing load balancer whose name exists at once.
func (w *world) createResolved(name string, kind elbtypes.LoadBalancerTypeEnum, t tags) balancer {
	w.t.Helper()
	b := w.createBalancer(name, kind, elbtypes.LoadBalancerSchemeEnumInternetFacing, t)
	w.Zone.Publish(b.dnsName)
	return b
}

func (w *world) createNLB(name string, t tags) balancer {
	w.t.Helper()
	return w.createResolved(name, nlb, t)
}

// serving returns a ready NLB named web, whose listeners have the instances as healthy targets.
func (w *world) serving(ids []string, ports ...int32) balancer {
	w.t.Helper()
	b := w.createNLB("web", listening(ports...))
	w.awaitServing(b, ids, ports...)
	w.awaitReady(b.name)
	w.settle()
	return b
}

func (w *world) deleteBalancer(b balancer) {
	w.t.Helper()
	w.ok(w.ELB.DeleteLoadBalancer(w.ctx, &elb.DeleteLoadBalancerInput{LoadBalancerArn: &b.arn}))
}

// createOwnGroup creates a group of the user's own on a port, behind a listener of the user's own.
func (w *world) createOwnGroup(name string, b balancer, port int32) string {
	w.t.Helper()
	output, err := w.ELB.CreateTargetGroup(w.ctx, &elb.CreateTargetGroupInput{
		Name: &name, Protocol: elbtypes.ProtocolEnumTcp, Port: &port, VpcId: &w.vpc,
	})
	require.NoError(w.t, err)
	arn := output.TargetGroups[0].TargetGroupArn
	w.ok(w.ELB.CreateListener(w.ctx, &elb.CreateListenerInput{
		LoadBalancerArn: &b.arn, Protocol: elbtypes.ProtocolEnumTcp, Port: &port,
		DefaultActions: forwardTo(*arn),
	}))
	return *arn
}

func (w *world) register(group, id string) {
	w.t.Helper()
	w.ok(w.ELB.RegisterTargets(w.ctx, &elb.RegisterTargetsInput{TargetGroupArn: &group, Targets: []elbtypes.TargetDescription{{Id: &id}}}))
}

func (w *world) tag(arn string, t tags) {
	w.t.Helper()
	w.ok(w.ELB.AddTags(w.ctx, &elb.AddTagsInput{ResourceArns: []string{arn}, Tags: t.forELB()}))
}

func (w *world) untag(arn string, keys ...string) {
	w.t.Helper()
	w.ok(w.ELB.RemoveTags(w.ctx, &elb.RemoveTagsInput{ResourceArns: []string{arn}, TagKeys: keys}))
}

// groups returns the ARN of every target group in the account.
func (w *world) groups() (arns []string) {
	w.t.Helper()
	output, err := w.ELB.DescribeTargetGroups(w.ctx, nil)
	require.NoError(w.t, err)
	for _, group := range output.TargetGroups {
		arns = append(arns, *group.TargetGroupArn)
	}
	slices.Sort(arns)
	return arns
}

// health maps each target, as ID:PORT, to its state.
type health map[string]string

func healthy(port int32, ids ...string) health { return inState("healthy", port, ids...) }

func inState(state string, port int32, ids ...string) health {
	h := health{}
	for _, id := range ids {
		h[fmt.Sprint(id, ":", port)] = state
	}
	return h
}

func (w *world) health(group string) health {
	w.t.Helper()
	output, err := w.ELB.DescribeTargetHealth(w.ctx, &elb.DescribeTargetHealthInput{TargetGroupArn: &group})
	require.NoError(w.t, err)
	h := health{}
	for _, target := range output.TargetHealthDescriptions {
		h[fmt.Sprint(*target.Target.Id, ":", *target.Target.Port)] = string(target.TargetHealth.State)
	}
	return h
}

func (w *world) awaitHealth(group string, want health) {
	w.t.Helper()
	eventually(w, "targets of "+group, want, func() health { return w.health(group) })
}

// listeners maps each listener's port to the group that it forwards to.
func (w *world) listeners(b balancer) map[int32]string {
	w.t.Helper()
	output, err := w.ELB.DescribeListeners(w.ctx, &elb.DescribeListenersInput{LoadBalancerArn: &b.arn})
	require.NoError(w.t, err)
	groups := map[int32]string{}
	for _, listener := range output.Listeners {
		groups[*listener.Port] = aws.ToString(listener.DefaultActions[0].TargetGroupArn)
	}
	return groups
}

// awaitServing waits until the listeners are exactly ports, each with exactly ids as healthy targets.
func (w *world) awaitServing(b balancer, ids []string, ports ...int32) {
	w.t.Helper()
	want := map[int32]health{}
	for _, port := range ports {
		want[port] = healthy(port, ids...)
	}
	eventually(w, "targets behind "+b.name, want, func() map[int32]health {
		got := map[int32]health{}
		for port, group := range w.listeners(b) {
			got[port] = w.health(group)
		}
		return got
	})
}

func forwardTo(group string) []elbtypes.Action {
	return []elbtypes.Action{{Type: elbtypes.ActionTypeEnumForward, TargetGroupArn: &group}}
}
