package histories

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file compares the state that a history ends in with the model's.

// checkEventsAlone shows that no message was acknowledged with its work undone, which a sweep would hide.
// It asks only for what an event announces: not for the end of a hold or of a Spot warning.
func (w *world) checkEventsAlone() {
	if w.needsSweep || w.seen[eventLost] || w.seen[tableEmptied] {
		return
	}
	w.saw(eventsAlone)
	for _, r := range w.resources {
		if _, fault := w.differences(r, false); fault != "" {
			w.violate(noLoss, "every event was delivered and the queues are empty, but %s", fault)
		}
	}
}

func (w *world) checkConverged() {
	for _, r := range w.resources {
		if broken, fault := w.differences(r, true); fault != "" {
			w.violate(broken, "after two sweeps, %s", fault)
		}
		if v := r.latest(); !v.gone && v.binds() {
			w.checkProblems(r)
		}
	}
}

// checkProblems finds those that have no cause.
func (w *world) checkProblems(r *resource) {
	short := slices.ContainsFunc(w.pools(r), func(p pool) bool {
		healthy := slices.DeleteFunc(w.aws.Targets(p.arn), func(t awssim.Target) bool { return t.State != awssim.Healthy })
		return len(healthy) < r.latest().MinHealthy
	})
	for _, problem := range w.standingProblems(r) {
		if problem.Reason == api.Contested && w.meddled < 5 || problem.Reason == api.TooFewHealthy && !short {
			w.violate(converges, "after two sweeps, %s has the problem %s", r.name, problem.Reason)
		}
		w.sawIf(tooFewHealthy, problem.Reason == api.TooFewHealthy)
	}
}

func (w *world) checkFurtherPass() {
	var request api.Request
	for _, r := range w.resources {
		r.forgetsHold = w.Rebuild && w.stands(r, api.RemovalHeld, api.ReplacementRequired)
		if r.kind.isGroup() {
			request.TargetGroups = append(request.TargetGroups, r.arn)
		} else {
			request.LoadBalancers = append(request.LoadBalancers, r.arn)
		}
	}
	w.settled = true
	if w.Rebuild {
		w.emptyTable()
	}
	w.note("a further pass")
	if _, err := w.stack.Ask(request); err != nil {
		w.violate(converges, "a further pass failed: %v", err)
	}
	w.drainQueues()
}

func (w *world) checkDeadLetters() {
	missing := slices.Clone(w.rubbish)
	for _, m := range w.aws.DeadLetters.Messages() {
		if !slices.Contains(w.rubbish, m.Body) {
			w.violate(noLoss, "a good message is a dead letter after %d tries: %s", m.Receives, m.Body)
		}
		missing = slices.DeleteFunc(missing, func(body string) bool { return body == m.Body })
		w.saw(deadLetter)
	}
	if len(missing) > 0 {
		w.violate(noLoss, "%q never reached the dead-letter queue", missing)
	}
}

// differences returns the first way in which a resource is not as it should be.
func (w *world) differences(r *resource, swept bool) (invariant, string) {
	v := r.latest()
	switch {
	case v.gone:
		// An event leads to the groups only through the catalog, which does not list what is switched off.
		if left := w.groupsOf(r); len(left) > 0 && (swept || r.surelyOn() && v.Enabled == on) {
			return noLeaks, fmt.Sprintf("%s has outlived its load balancer", left[0].ARN)
		}
		return "", ""
	case v.Enabled != on:
		return "", ""
	case !v.valid():
		return converges, w.differencesWhileInvalid(r, swept)
	}
	if r.kind.hasListeners() {
		if broken, fault := w.layoutDifferences(r, v.declaration, swept); fault != "" {
			return broken, fault
		}
	}
	return converges, w.memberDifferences(r, v.declaration, swept)
}

// differencesWhileInvalid accepts the membership of any declaration that may be the last good one:
// a valid edit that no pass read before the next invalid one has left no trace.
func (w *world) differencesWhileInvalid(r *resource, swept bool) (fault string) {
	if !r.surelyOn() {
		return ""
	}
	for _, d := range r.lastGood(r.stored) {
		if fault = w.memberDifferences(r, d, swept); fault == "" {
			break
		}
	}
	return fault
}

func (w *world) layoutDifferences(r *resource, d declaration, swept bool) (invariant, string) {
	inUse := map[string]bool{}
	for _, l := range w.aws.Listeners(r.arn) {
		if !d.declares(l.Port) && !w.foreign[l.ARN] && !w.listenerHeld(r, d, l, swept) {
			return converges, fmt.Sprintf("%s:%d is not declared, and is still there", r.name, l.Port)
		}
		inUse[l.Group] = true
	}
	for _, port := range slices.Sorted(maps.Keys(d.Listeners)) {
		if fault := w.listenerDifference(r, port, d.Listeners[port], swept); fault != "" {
			return converges, fmt.Sprintf("%s:%d %s", r.name, port, fault)
		}
	}
	if !swept && w.Account.ELBLag > 0 {
		return "", "" // a group that was too new to be read when its tag went is the sweep's to find
	}
	for _, g := range w.groupsOf(r) {
		// A declared group may wait unused: for a foreign listener to go, or for the rest of a forced replacement.
		if l, declared := d.Listeners[listenerPortOf(g)]; !inUse[g.ARN] && (!declared || !l.fits(g)) {
			return noLeaks, g.ARN + " is left over"
		}
	}
	return "", ""
}

// listenerHeld reports whether a listener whose tag has gone may stay, and has been reported: because somebody
// pointed it at their own group, or because the listener that may be its successor is not ready. Such a hold outlasts its own targets.
func (w *world) listenerHeld(r *resource, d declaration, l awssim.Listener, swept bool) bool {
	if w.foreign[l.Group] {
		return w.stands(r, api.Conflict)
	}
	unready := slices.ContainsFunc(slices.Collect(maps.Keys(d.Listeners)), func(port int32) bool {
		successor, _ := w.listenerOn(r, port)
		return w.foreign[successor.ARN] || !anyHealthy(w.aws.Targets(successor.Group))
	})
	return (!swept || unready) && w.stands(r, api.RemovalHeld)
}

func (w *world) runs(t awssim.Target) bool {
	in, _ := w.aws.Instance(t.Instance)
	return t.State != awssim.Draining && in.State == awssim.Running
}

func (w *world) listenerDifference(r *resource, port int32, want listener, swept bool) string {
	l, exists := w.listenerOn(r, port)
	g, _ := w.aws.Group(l.Group)
	switch {
	case w.foreign[l.ARN], w.takenNames[groupSlot{r.arn, port, want.IP}]:
		w.saw(conflict)
	case !exists:
		return "has no listener"
	case w.foreign[g.ARN] && (!swept || w.staysEmpty(r, pool{kind: r.kind, ip: want.IP, listener: port})) && w.stands(r, api.ReplacementRequired):
	case w.foreign[g.ARN]:
		return "forwards to somebody else's group"
	case !want.fits(g) && swept && !slices.ContainsFunc(w.aws.Targets(g.ARN), w.runs):
		return "still has its old group, with no running instance"
	case !want.fits(g) && swept && !w.stands(r, api.ReplacementRequired):
		return "still has its old group, and no problem says so"
	case !want.fits(g):
		w.saw(replacementHeld)
	case g.Health.Interval != want.interval():
		return fmt.Sprint("has the health check interval ", g.Health.Interval)
	case want.Tuned && g.Attributes[delayAttribute] != "20", !want.Tuned && g.Attributes[delayAttribute] == "20" && w.emptied.IsZero():
		return "has the deregistration delay " + g.Attributes[delayAttribute]
	}
	return ""
}

// staysEmpty reports whether the pool can get no target, so that traffic must not move to it.
func (w *world) staysEmpty(r *resource, p pool) bool {
	return len(r.latest().wanted(p, w.aws.Instances(), p.refuses)) == 0
}

func (w *world) memberDifferences(r *resource, d declaration, swept bool) string {
	for _, p := range w.pools(r) {
		if r.kind.hasListeners() {
			l, _ := w.listenerOn(r, p.listener)
			if _, declared := d.Listeners[p.listener]; !declared || l.Group != p.arn || w.foreign[l.ARN] {
				continue
			}
		}
		fault := ""
		for _, reading := range w.readings(r, p, d) {
			if fault = w.poolDifference(r, reading, d, swept); fault == "" {
				break
			}
		}
		if fault != "" {
			return fmt.Sprintf("%s %s", p.arn, fault)
		}
	}
	return ""
}

func (w *world) poolDifference(r *resource, p pool, d declaration, swept bool) string {
	fleet, targets := w.aws.Instances(), w.aws.Targets(p.arn)
	wanted := d.wanted(p, fleet, func(awssim.Instance) bool { return false })
	due := d.wanted(p, fleet, func(in awssim.Instance) bool {
		return p.refuses(in) || !swept && slices.ContainsFunc(w.warnings, func(s *warning) bool { return s.instance == in.ID })
	})
	healthy := healthyOf(targets, wanted)
	byName := func(a, b awssim.TargetID) int { return strings.Compare(a.String(), b.String()) }
	for _, t := range slices.SortedFunc(maps.Keys(due), byName) {
		if stateOf(targets, t) == "" {
			return fmt.Sprint("lacks ", t)
		}
	}
	for _, t := range targets {
		in, _ := w.aws.Instance(t.Instance)
		warned := slices.ContainsFunc(w.warnings, func(s *warning) bool { return !s.handled.IsZero() && s.holds(in, w.now()) })
		// Nothing ties an address to an instance that neither the selector nor the ledger leads to.
		traceable := !p.ip || d.selects(in) || w.sentFor[poolTarget{p.arn, t.TargetID}] == in.ID && r.added[t.TargetID]
		mayStay := healthy.portsOf(t.ID) < wanted.portsOf(t.ID) || !d.enoughServe(targets, healthy, wanted) || len(w.machines) >= largeFleet
		switch {
		case t.State == awssim.Draining, wanted[t.TargetID] && !warned:
		case !r.kind.hasListeners() && !r.added[t.TargetID]:
			w.saw(strangerKept)
		case traceable && (leavesAtOnce(in) || warned):
			return fmt.Sprintf("still has %s, which should have left at once", t.TargetID)
		case r.added[t.TargetID] && w.inherited(r, p, t):
			return fmt.Sprintf("still has %s, whose instance is gone", t.TargetID)
		case w.runs(t) && mayStay && (!swept || w.stands(r, api.RemovalHeld)):
			w.saw(removalHeld)
		case swept:
			return fmt.Sprintf("still has %s, which is %s, not wanted and not held", t.TargetID, t.State)
		}
	}
	return ""
}

// inherited reports whether an address has passed from a terminated instance to one that was never selected.
func (w *world) inherited(r *resource, p pool, t awssim.Target) bool {
	first, listed := w.aws.Instance(w.sentFor[poolTarget{p.arn, t.TargetID}])
	return p.ip && listed && first.State == awssim.Terminated && !slices.ContainsFunc(w.machines, func(m *machine) bool {
		return m.address == t.ID && m.id != first.ID && slices.ContainsFunc(r.versions, func(v version) bool { return slices.Contains(m.roles, v.Role) })
	})
}
