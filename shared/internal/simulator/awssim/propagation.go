package awssim

import (
	"iter"
	"slices"
	"time"

	"github.com/samber/lo"
)

// earlier visits the versions of a listener that some of the load balancer's nodes still act on, newest first,
// each with its last moment.
func (r *router) earlier(l *Listener) iter.Seq2[*Listener, time.Time] {
	return func(yield func(*Listener, time.Time) bool) {
		for old, until := range r.listeners[l.Balancer].replaced(l.ARN, r.at.Add(-r.PropagationDelay)) {
			if r.lookAgainAt(until.Add(r.PropagationDelay)); !yield(old, until.Add(-time.Nanosecond)) {
				return
			}
		}
	}
}

// withStragglers adds the requests that still follow an earlier forward, to a group that the present action gives nothing.
// AWS does not say how many do, so the present action and each such forward get an equal part.
func (r *router) withStragglers(d Destination, l *Listener, request Request) Destination {
	routes, parts := []Route{l.ruleFor(request).Route}, []Destination{d}
	for old, last := range r.earlier(l) {
		route := old.ruleFor(request).Route
		if slices.ContainsFunc(route.Forwards(), func(to WeightedGroup) bool {
			return to.Weight > 0 && !slices.ContainsFunc(routes, func(newer Route) bool { return newer.gives(to.Group) })
		}) {
			routes = append(routes, route)
			parts = append(parts, forward(route, func(group string) groupState { return r.groupAsLeft(group, last) }))
		}
	}
	if len(parts) == 1 {
		return d
	}
	n := float64(len(parts))
	d.Answered = lo.SumBy(parts, func(part Destination) float64 { return part.Answered }) / n
	d.Failed = lo.SumBy(parts, func(part Destination) float64 { return part.Failed }) / n
	d.Groups = map[string]float64{}
	for _, part := range parts {
		for group, share := range part.Groups {
			d.Groups[group] += share / n
		}
	}
	return d
}

// groupAsLeft is the state of a group that an earlier action names. If it is no longer checked, each target that it
// still has keeps the health that it had at that action's last moment.
func (r *router) groupAsLeft(arn string, last time.Time) groupState {
	g, exists := r.Group(arn)
	switch {
	case !exists:
		return groupState{}
	case g.Balancer != "" && (!g.Weightless || !r.needsWeight(g)):
		return r.group(arn)
	}
	then := lo.KeyBy(r.TargetsAt(arn, last), func(t Target) TargetID { return t.TargetID })
	return r.spread(g, func(t Target, _ *Instance) string {
		if t.State == Draining {
			return Draining
		}
		return then[t.TargetID].State
	})
}
