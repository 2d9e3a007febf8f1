package app

import (
	"path"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/input/payload"
	"github.com/elbsync/elbsync/shared/internal/reconcile"
	"github.com/elbsync/elbsync/shared/settings"
)

// lane is a queue that feeds a function, with the way in which its messages are worked on.
type lane struct {
	queue      string
	reconciler *reconcile.Reconciler
	// urgent is set for the queue of Spot warnings and Auto Scaling, whose instances do not wait for long.
	urgent bool
	// catchesUp is set for the queue that the events of unrelated instances can flood.
	catchesUp bool
}

// laneOf returns the lane that a message of a batch came by.
func (inv *invocation) laneOf(message payload.Message) lane {
	s := inv.Settings
	cameBy := func(queue string) bool { return strings.HasSuffix(message.QueueARN, ":"+path.Base(queue)) }
	for _, kind := range s.AddOns.Enabled() {
		if cameBy(s.AddOns.Queue(kind)) {
			return lane{queue: s.AddOns.Queue(kind), reconciler: inv.addOns}
		}
	}
	switch {
	case inv.function == settings.Reconcile:
		return lane{queue: s.BalancersQueue, reconciler: inv.Reconciler}
	case cameBy(s.UrgentQueue):
		return lane{queue: s.UrgentQueue, reconciler: inv.urgent, urgent: true}
	default:
		return lane{queue: s.InstancesQueue, reconciler: inv.Reconciler, catchesUp: true}
	}
}
