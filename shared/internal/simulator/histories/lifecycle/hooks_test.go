package lifecycle

import (
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// hookWatch is what the checks of Auto Scaling remember.
type hookWatch struct {
	leftServiceAt, registeredAt map[string]time.Time
	lostFor, sick               map[string]bool
	// blind holds the invocations that could not read Auto Scaling.
	blind map[int]bool
}

func (w *world) watchHooks() {
	w.hookWatch = hookWatch{map[string]time.Time{}, map[string]time.Time{}, map[string]bool{}, map[string]bool{}, map[int]bool{}}
}

func (w *world) noteAutoScalingCall(c *awssim.Call) {
	if c.Service != awssim.AutoScaling {
		return
	}
	w.blind[c.Invocation] = w.blind[c.Invocation] || c.ErrorCode != ""
	if c.Write && (c.Fault == awssim.Kill || c.Fault == awssim.KillAfter) {
		w.seen[killedAtAHook] = true
	}
}

// checkRegistration fails if an instance that Auto Scaling keeps out of service is registered, although a read could have told.
func (w *world) checkRegistration(c *awssim.Call) {
	for _, in := range w.AWS.Instances() {
		if !lo.SomeBy(c.Targets, func(t awssim.TargetID) bool { return t.ID == in.ID || t.ID == lo.FirstOrEmpty(in.Interfaces).IPv4 }) {
			continue
		}
		w.registeredAt[c.Resource+in.ID] = w.Clock.Now()
		lifecycle, left := w.AWS.Lifecycle(in.ID), w.leftServiceAt[in.ID]
		if lifecycle.Serves() && lo.SomeBy(w.AWS.Departures, func(d awssim.Departure) bool { return d.Instance == in.ID }) {
			w.seen[backFromThePool] = true
		}
		// A launch that is abandoned leaves service by itself.
		for _, a := range w.AWS.LifecycleActions {
			left = lo.Ternary(a.Instance == in.ID && a.Result == awssim.ActionTimedOut && a.Launching, lo.Latest(left, a.EndedAt), left)
		}
		race := w.within(w.AutoScalingLag+lo.Ternary(w.calm(), 2*time.Second, staleness+slack), left)
		if in.State == awssim.Running && !lifecycle.Serves() && !race && !w.blind[c.Invocation] {
			w.fail("%s was registered while it is %s", in.ID, lifecycle.State)
		}
	}
}

// checkCompletion judges a hook by the requests that would fail: those to a target of an instance that is let go,
// and those that an instance which is let in cannot answer, once the one that it replaces has gone.
func (w *world) checkCompletion(c *awssim.Call) {
	hook, id, _ := strings.Cut(c.Detail, " for ")
	action, active := lo.Find(w.AWS.LifecycleActions, func(a *awssim.LifecycleAction) bool {
		return a.Instance == id && a.Name == hook && a.Result == awssim.ActionWaiting
	})
	if !active {
		return
	}
	if w.lostFor[id] {
		w.seen[hookWithoutEvent] = true
	}
	for _, g := range w.groups() {
		target, listed := lo.Find(w.AWS.Targets(g.ARN), func(t awssim.Target) bool { return t.Instance == id })
		// A target that was registered moments ago has had no request yet, and nor has a group that is as new.
		unchecked := w.within(20*time.Second, w.registeredAt[g.ARN+id])
		switch launching := w.AWS.Lifecycle(id).State == model.PendingWait; {
		case !launching && listed && !unchecked:
			w.fail("%s of %s was completed while its target is %s in %s", hook, id, target.State, g.Name)
		case launching && !w.healthyLately(g.ARN)[id] && !w.isDrained(id) && !w.within(staleness+slack, g.AttachedAt):
			w.fail("%s of %s was completed while its target is %q in %s", hook, id, target.State, g.Name)
		case launching:
			w.seen[healthyThenLetIn] = true
		case w.Clock.Now().Sub(action.Since) > 10*time.Second:
			w.seen[drainedThenLetGo] = true
		}
	}
}

// checkHooks allows a hook to time out only after a fault, or on a launch that cannot get healthy.
func (w *world) checkHooks() {
	for _, a := range w.AWS.LifecycleActions {
		switch ours := model.IsOurHook(a.Name); {
		case !ours && a.Own:
			w.fail("the hook %s of %s got a call", a.Name, a.Instance)
		case a.Result == awssim.ActionWaiting:
			w.fail("%s still holds %s", a.Name, a.Instance)
		case ours && a.Result == awssim.ActionTimedOut && w.calm() && (!a.Launching || !w.sick[a.Instance]):
			w.fail("%s of %s timed out, with no fault", a.Name, a.Instance)
		}
	}
}
