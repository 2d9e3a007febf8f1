package cloud

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// AutoScaling is the part of EC2 Auto Scaling that elbsync uses.
type AutoScaling interface {
	DescribeAutoScalingInstances(context.Context, *autoscaling.DescribeAutoScalingInstancesInput, ...func(*autoscaling.Options)) (*autoscaling.DescribeAutoScalingInstancesOutput, error)
	DescribeLifecycleHooks(context.Context, *autoscaling.DescribeLifecycleHooksInput, ...func(*autoscaling.Options)) (*autoscaling.DescribeLifecycleHooksOutput, error)
	RecordLifecycleActionHeartbeat(context.Context, *autoscaling.RecordLifecycleActionHeartbeatInput, ...func(*autoscaling.Options)) (*autoscaling.RecordLifecycleActionHeartbeatOutput, error)
	CompleteLifecycleAction(context.Context, *autoscaling.CompleteLifecycleActionInput, ...func(*autoscaling.Options)) (*autoscaling.CompleteLifecycleActionOutput, error)
}

const (
	// autoScalingDeadline is short, because registrations wait for these reads and can go on without them.
	autoScalingDeadline = 2 * time.Second
	maxLifecycles       = 50
	parallelLifecycles  = 4
)

// Lifecycles reads the states of instances. One that Auto Scaling does not list gets the zero value.
// After an error the result holds those that were read.
func (c *Cloud) Lifecycles(ctx context.Context, ids []string) (map[string]model.Lifecycle, error) {
	chunks := slices.Collect(slices.Chunk(ids, maxLifecycles))
	listed, errs := make([][]types.AutoScalingInstanceDetails, len(chunks)), make([]error, len(chunks))
	c.autoScaling.Clock.Each(len(chunks), parallelLifecycles, func(i int) {
		errs[i] = pages(func(token *string) (*string, error) {
			out, err := call.SDK(ctx, c.autoScaling, "DescribeAutoScalingInstances", abridge(chunks[i]), c.clients.AutoScaling.DescribeAutoScalingInstances,
				&autoscaling.DescribeAutoScalingInstancesInput{InstanceIds: chunks[i], NextToken: token})
			if err != nil {
				return nil, err
			}
			listed[i] = append(listed[i], out.AutoScalingInstances...)
			return out.NextToken, nil
		})
	})
	lifecycles := make(map[string]model.Lifecycle, len(ids))
	for i, chunk := range chunks {
		if errs[i] != nil {
			continue
		}
		for _, id := range chunk {
			lifecycles[id] = model.Lifecycle{}
		}
		for _, d := range listed[i] {
			lifecycles[aws.ToString(d.InstanceId)] = model.Lifecycle{Group: aws.ToString(d.AutoScalingGroupName), State: aws.ToString(d.LifecycleState)}
		}
	}
	return lifecycles, cmp.Or(errs...)
}

// OurHooks reads the lifecycle hooks of a group that are elbsync's. Nothing else ever sees another's name.
func (c *Cloud) OurHooks(ctx context.Context, group string) (hooks []model.Hook, err error) {
	out, err := call.SDK(ctx, c.autoScaling, "DescribeLifecycleHooks", group, c.clients.AutoScaling.DescribeLifecycleHooks,
		&autoscaling.DescribeLifecycleHooksInput{AutoScalingGroupName: &group})
	if err != nil {
		return nil, err
	}
	for _, hook := range out.LifecycleHooks {
		if name := aws.ToString(hook.LifecycleHookName); model.IsOurHook(name) {
			hooks = append(hooks, model.Hook{
				Name: name, Launching: aws.ToString(hook.LifecycleTransition) == "autoscaling:EC2_INSTANCE_LAUNCHING",
				Timeout: time.Duration(aws.ToInt32(hook.HeartbeatTimeout)) * time.Second,
			})
		}
	}
	return hooks, nil
}

// Heartbeat starts the hook's timeout again. It returns false if the hook does not hold the instance.
func (c *Cloud) Heartbeat(ctx context.Context, action model.LifecycleAction, hook string) (active bool, err error) {
	_, err = call.SDK(ctx, c.heartbeats, "RecordLifecycleActionHeartbeat", action.Instance, c.clients.AutoScaling.RecordLifecycleActionHeartbeat,
		&autoscaling.RecordLifecycleActionHeartbeatInput{AutoScalingGroupName: &action.Group, LifecycleHookName: &hook, InstanceId: &action.Instance})
	return wasActive(err)
}

// Continue completes the hook. It returns false if the hook does not hold the instance.
func (c *Cloud) Continue(ctx context.Context, action model.LifecycleAction, hook string) (active bool, err error) {
	_, err = call.SDK(ctx, c.autoScaling, "CompleteLifecycleAction", action.Instance, c.clients.AutoScaling.CompleteLifecycleAction,
		&autoscaling.CompleteLifecycleActionInput{
			AutoScalingGroupName: &action.Group, LifecycleHookName: &hook, InstanceId: &action.Instance, LifecycleActionResult: aws.String("CONTINUE"),
		})
	return wasActive(err)
}

// wasActive goes by the words, because Auto Scaling has no code for an action that has ended or not begun.
func wasActive(err error) (bool, error) {
	if strings.Contains(call.As(err).Message, "No active Lifecycle Action") {
		return false, nil
	}
	return err == nil, err
}
