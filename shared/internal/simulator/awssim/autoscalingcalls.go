package awssim

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/samber/lo"
)

// maxAutoScalingIDs is how many instances one call may ask about, and get.
const maxAutoScalingIDs = 50

func (c client) DescribeAutoScalingInstances(
	ctx context.Context, in *autoscaling.DescribeAutoScalingInstancesInput, _ ...func(*autoscaling.Options),
) (*autoscaling.DescribeAutoScalingInstancesOutput, error) {
	call := read(AutoScaling, "DescribeAutoScalingInstances").about(in.InstanceIds...)
	return do(ctx, c, call, func(v view) (out *autoscaling.DescribeAutoScalingInstancesOutput, err error) {
		if len(in.InstanceIds) > maxAutoScalingIDs {
			return nil, invalid("The number of instance ids that may be passed in is limited to %d", maxAutoScalingIDs)
		}
		v.at = v.at.Add(-v.AutoScalingLag)
		listed := lo.FilterMap(in.InstanceIds, func(id string, _ int) (types.AutoScalingInstanceDetails, bool) {
			l := v.lifecycle(id)
			return types.AutoScalingInstanceDetails{InstanceId: &id, AutoScalingGroupName: &l.Group, LifecycleState: &l.State}, l.State != ""
		})
		out = &autoscaling.DescribeAutoScalingInstancesOutput{}
		out.AutoScalingInstances, out.NextToken, err = page(v, listed, in.NextToken, maxAutoScalingIDs)
		return out, err
	})
}

func (c client) DescribeLifecycleHooks(
	ctx context.Context, in *autoscaling.DescribeLifecycleHooksInput, _ ...func(*autoscaling.Options),
) (*autoscaling.DescribeLifecycleHooksOutput, error) {
	return do(ctx, c, read(AutoScaling, "DescribeLifecycleHooks"), func(v view) (*autoscaling.DescribeLifecycleHooksOutput, error) {
		hooks := convert(v.LifecycleHooks[aws.ToString(in.AutoScalingGroupName)], func(h LifecycleHook) types.LifecycleHook {
			return types.LifecycleHook{
				LifecycleHookName: &h.Name, HeartbeatTimeout: new(int32(h.Timeout.Seconds())),
				LifecycleTransition: new("autoscaling:EC2_INSTANCE_" + lo.Ternary(h.Launching, "LAUNCHING", "TERMINATING")),
			}
		})
		return &autoscaling.DescribeLifecycleHooksOutput{LifecycleHooks: hooks}, nil
	})
}

// onAction is a call about one hook's hold on one instance.
func onAction[Out any](ctx context.Context, c client, operation string, group, id, hook *string, apply func(view, *LifecycleAction)) (*Out, error) {
	call := write(AutoScaling, operation, autoScalingGroupARN(aws.ToString(group)), aws.ToString(hook)+" for "+aws.ToString(id))
	return do(ctx, c, call, func(v view) (*Out, error) {
		if v.lifecycle(aws.ToString(id)).Group != aws.ToString(group) {
			id = new("of another group")
		}
		action, err := v.activeAction(aws.ToString(id), aws.ToString(hook))
		if err == nil {
			apply(v, action)
		}
		return new(Out), err
	})
}

func (c client) RecordLifecycleActionHeartbeat(
	ctx context.Context, in *autoscaling.RecordLifecycleActionHeartbeatInput, _ ...func(*autoscaling.Options),
) (*autoscaling.RecordLifecycleActionHeartbeatOutput, error) {
	return onAction[autoscaling.RecordLifecycleActionHeartbeatOutput](ctx, c, "RecordLifecycleActionHeartbeat",
		in.AutoScalingGroupName, in.InstanceId, in.LifecycleHookName, func(v view, action *LifecycleAction) { v.extend(action) })
}

func (c client) CompleteLifecycleAction(
	ctx context.Context, in *autoscaling.CompleteLifecycleActionInput, _ ...func(*autoscaling.Options),
) (*autoscaling.CompleteLifecycleActionOutput, error) {
	return onAction[autoscaling.CompleteLifecycleActionOutput](ctx, c, "CompleteLifecycleAction",
		in.AutoScalingGroupName, in.InstanceId, in.LifecycleHookName, func(v view, action *LifecycleAction) {
			v.endAction(action, ActionCompleted, aws.ToString(in.LifecycleActionResult) == "CONTINUE")
		})
}
