package stack

import (
	"slices"
	"time"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// queueFor is the stack's rules.
func (r *Stack) queueFor(e awssim.Event) *awssim.Queue {
	switch {
	case e.Type == eventnames.SpotWarning, e.Source == awssim.AutoScalingSource && r.Settings.AutoScaling:
		return r.AWS.UrgentQueue
	case e.Type == eventnames.StateChange && e.Name != awssim.Pending,
		e.Type == eventnames.TagChange && e.Name == "ec2":
		return r.AWS.InstancesQueue
	case e.Type == eventnames.TagChange,
		e.Type == eventnames.APICall && !e.Own && slices.Contains(eventnames.WatchedCalls, e.Name):
		return r.AWS.BalancersQueue
	}
	return nil
}

func (r *Stack) route(e awssim.Event) {
	if e.Source == api.EventSource {
		r.Published = append(r.Published, e)
	}
	queue := r.queueFor(e)
	if r.OnEvent != nil {
		r.OnEvent(e, queue)
	}
	if queue == nil {
		return
	}
	delays := []time.Duration{EventDelay}
	if r.Deliver != nil {
		delays = r.Deliver(e)
	}
	send := func() { queue.Send(string(e.JSON)) }
	for _, delay := range delays {
		r.busy++
		r.Clock.After(delay, func() {
			if r.busy--; r.holding {
				r.held = append(r.held, send)
			} else {
				send()
			}
		})
	}
}

// HoldEvents keeps events from the queues until ReleaseEvents.
func (r *Stack) HoldEvents() { r.holding = true }

// ReleaseEvents puts all the held events in their queues at once.
func (r *Stack) ReleaseEvents() {
	for _, send := range r.held {
		send()
	}
	r.holding, r.held = false, nil
}
