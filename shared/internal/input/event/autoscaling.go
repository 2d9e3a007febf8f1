package event

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// warmPool is how an event names the warm pool as its origin or destination.
const warmPool = "WarmPool"

// parseAutoScaling reads an event of Auto Scaling, none of which names the instance's state.
func parseAutoScaling(b *Builder, e envelope) error {
	detail, err := decode[struct {
		EC2InstanceID, AutoScalingGroupName, LifecycleHookName, Origin, Destination word
	}](e.Detail)
	if err != nil || detail.EC2InstanceID == "" {
		return cmp.Or(err, errors.New(`"detail" has no "EC2InstanceId"`))
	}
	var state string
	switch action := b.Event == eventnames.LaunchAction || b.Event == eventnames.TerminateAction; {
	case detail.Destination == warmPool && action:
		state = model.WarmedPendingWait
	case detail.Destination == warmPool:
		state = model.Warmed
	case b.Event == eventnames.LaunchAction:
		state = model.PendingWait
	case b.Event == eventnames.Launched:
		state = model.InService
	case !action:
		state = model.Terminating
	case detail.Origin == warmPool:
		state = model.WarmedTerminatingWait
	default:
		state = model.TerminatingWait
	}
	lifecycle := model.Lifecycle{Group: string(detail.AutoScalingGroupName), State: state}
	return b.AddInstance(model.InstanceEvent{ID: string(detail.EC2InstanceID), Lifecycle: lifecycle, Hook: string(detail.LifecycleHookName)}, model.Home{})
}

// addStandby adds the instances of a call that puts them on standby, or takes them off it.
func (b *Builder) addStandby(call record) error {
	parameters, err := b.normalize("requestParameters", call.RequestParameters)
	if err != nil {
		return err
	}
	named, err := decode[struct {
		InstanceIDs          List
		AutoScalingGroupName word
	}](parameters)
	if err != nil || len(named.InstanceIDs) == 0 {
		return cmp.Or(err, errors.New(`"requestParameters" has no "instanceIds"`))
	}
	lifecycle := model.Lifecycle{Group: string(named.AutoScalingGroupName), State: model.InService}
	if call.EventName == eventnames.EnterStandby {
		lifecycle.State = model.Standby
	}
	for _, id := range named.InstanceIDs {
		if err := b.AddInstance(model.InstanceEvent{ID: id, Lifecycle: lifecycle}, model.Home{}); err != nil {
			return err
		}
	}
	return nil
}

// parseRebalance skips the event, because draining for it would shrink a fleet that may never lose the instance.
func parseRebalance(b *Builder, e envelope) error {
	id, err := instanceOf(e)
	if err == nil {
		b.skip(printable(id), api.Ignored, fmt.Sprintf("a rebalance recommendation means only a raised risk of interruption, so the instance "+
			"stays in service; it leaves at its %s, or when Auto Scaling replaces it", eventnames.SpotWarning))
	}
	return err
}
