//go:build e2e

package e2e_test

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
)

// This file is what an operator does to Auto Scaling, and sees there.

// Auto Scaling's lifecycle states.
const (
	inService       = "InService"
	pendingWait     = "Pending:Wait"
	terminatingWait = "Terminating:Wait"
	warmedWait      = "Warmed:Pending:Wait"
	warmedRunning   = "Warmed:Running"
)

type hook = scalingtypes.LifecycleHookSpecification

// The hooks have AWS's default timeout of an hour, so no test passes because one ran out.
func launchHook(name string) hook {
	return hook{LifecycleHookName: &name, LifecycleTransition: new("autoscaling:EC2_INSTANCE_LAUNCHING")}
}

func terminationHook(name string) hook {
	return hook{LifecycleHookName: &name, LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING")}
}

// scalingGroup is an Auto Scaling group, whose name is also the role of its instances.
type scalingGroup struct {
	*world
	name string
}

func (w *world) createScalingGroup(name string, size int32, hooks ...hook) scalingGroup {
	w.t.Helper()
	w.ok(w.EC2.CreateLaunchTemplate(w.ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: &name,
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-12345678"), InstanceType: ec2types.InstanceTypeT3Micro},
	}))
	w.ok(w.AutoScaling.CreateAutoScalingGroup(w.ctx, &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &name, MinSize: new(int32(0)), MaxSize: new(int32(10)), DesiredCapacity: &size, VPCZoneIdentifier: &w.subnet,
		LaunchTemplate:                 &scalingtypes.LaunchTemplateSpecification{LaunchTemplateName: &name},
		Tags:                           []scalingtypes.Tag{{Key: new("role"), Value: &name, PropagateAtLaunch: new(true)}},
		LifecycleHookSpecificationList: hooks,
	}))
	return scalingGroup{w, name}
}

func (g scalingGroup) addHooks(hooks ...hook) {
	g.t.Helper()
	for _, h := range hooks {
		g.ok(g.AutoScaling.PutLifecycleHook(g.ctx, &autoscaling.PutLifecycleHookInput{
			AutoScalingGroupName: &g.name, LifecycleHookName: h.LifecycleHookName, LifecycleTransition: h.LifecycleTransition,
		}))
	}
}

func (g scalingGroup) resize(size int32) {
	g.t.Helper()
	g.ok(g.AutoScaling.SetDesiredCapacity(g.ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &g.name, DesiredCapacity: &size}))
}

// addWarmPool keeps running instances beside the group, to make up a total, and takes back those that it gives up.
func (g scalingGroup) addWarmPool(total int32) {
	g.t.Helper()
	g.ok(g.AutoScaling.PutWarmPool(g.ctx, &autoscaling.PutWarmPoolInput{
		AutoScalingGroupName: &g.name, MaxGroupPreparedCapacity: &total, PoolState: scalingtypes.WarmPoolStateRunning,
		InstanceReusePolicy: &scalingtypes.InstanceReusePolicy{ReuseOnScaleIn: new(true)},
	}))
}

func (g scalingGroup) enterStandby(id string) {
	g.t.Helper()
	g.ok(g.AutoScaling.EnterStandby(g.ctx, &autoscaling.EnterStandbyInput{
		AutoScalingGroupName: &g.name, InstanceIds: []string{id}, ShouldDecrementDesiredCapacity: new(true),
	}))
}

func (g scalingGroup) exitStandby(id string) {
	g.t.Helper()
	g.ok(g.AutoScaling.ExitStandby(g.ctx, &autoscaling.ExitStandbyInput{AutoScalingGroupName: &g.name, InstanceIds: []string{id}}))
}

// startRefresh launches each new instance before it terminates an old one.
func (g scalingGroup) startRefresh() {
	g.t.Helper()
	g.ok(g.AutoScaling.StartInstanceRefresh(g.ctx, &autoscaling.StartInstanceRefreshInput{
		AutoScalingGroupName: &g.name,
		Preferences:          &scalingtypes.RefreshPreferences{MinHealthyPercentage: new(int32(100)), MaxHealthyPercentage: new(int32(110))},
	}))
}

func (g scalingGroup) refreshStatus() scalingtypes.InstanceRefreshStatus {
	g.t.Helper()
	output, err := g.AutoScaling.DescribeInstanceRefreshes(g.ctx, &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: &g.name})
	require.NoError(g.t, err)
	return output.InstanceRefreshes[0].Status
}

func (g scalingGroup) complete(hook, id, result string) error {
	return errorOf(g.AutoScaling.CompleteLifecycleAction(g.ctx, &autoscaling.CompleteLifecycleActionInput{
		AutoScalingGroupName: &g.name, LifecycleHookName: &hook, InstanceId: &id, LifecycleActionResult: &result,
	}))
}

// states maps each instance, warm ones included, to its lifecycle state.
func (g scalingGroup) states() map[string]string {
	g.t.Helper()
	output, err := g.AutoScaling.DescribeAutoScalingInstances(g.ctx, nil)
	require.NoError(g.t, err)
	states := map[string]string{}
	for _, instance := range output.AutoScalingInstances {
		if *instance.AutoScalingGroupName == g.name {
			states[*instance.InstanceId] = *instance.LifecycleState
		}
	}
	return states
}

// await returns the instances in a state, once there are that many.
func (g scalingGroup) await(count int, state string) (ids []string) {
	g.t.Helper()
	eventually(g.world, "instances of "+g.name+" in "+state, count, func() int {
		ids = lo.Keys(lo.PickByValues(g.states(), []string{state}))
		return len(ids)
	})
	slices.Sort(ids)
	return ids
}

func (g scalingGroup) heartbeat(hook, id string) error {
	return errorOf(g.AutoScaling.RecordLifecycleActionHeartbeat(g.ctx, &autoscaling.RecordLifecycleActionHeartbeatInput{
		AutoScalingGroupName: &g.name, LifecycleHookName: &hook, InstanceId: &id,
	}))
}
