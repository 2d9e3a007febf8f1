package plan

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file turns the next route of a steered place into an operation.

// reroute returns what to do in a steered place, now that the targets of its groups are in step.
func (s ResourceState) reroute(place model.Place, p Progress) Op {
	if place.Priority != 0 && s.listenerNow(place.Port).ARN == "" {
		return Blocked{}
	}
	st := s.newSteering(place, p)
	route, v := st.next()
	if route.IsZero() {
		return Blocked{}
	}
	change := s.routeChange(place, s.ruleNow(place), route)
	newProtocol := change.Have.ARN != "" && change.Have.Protocol != change.Want.Protocol
	if newProtocol && st.some(st.outlivesItsTag) { // The old groups may not suit the new protocol.
		change = s.keepingTLS(change)
	}
	reroute, write := s.newReroute(change, st.memory), setOp(change)
	if change.Detail != "" {
		if guarded := st.guardWrite(change); !guarded.goes() {
			return st.meanwhile(guarded.insteadOf(write, s.Resource.ARN, place.Tag()))
		}
		reroute.Write = write
		reroute.Attaches = lo.FilterMap(st.members, func(m *member, _ int) (string, bool) {
			return m.name, route.Names(m.ref) && m.weight == 0 && !route.Parked() && !change.Rule.Route.Names(m.ref)
		})
	}
	reroute.Then = v.insteadOf(st.onceHealthy(change), s.Resource.ARN, place.Tag())
	return reroute
}

func (st *steering) guardWrite(change listenerOp) verdict {
	return cmp.Or(repairsSlowly(st.nextRepairs()[keyOf(st.place)]), st.guardRoute(change, st.progress))
}

// meanwhile returns what to do in a place whose next route has to wait, before going on with the other operation.
// A rule that starts again has no route worth keeping, so it is parked, and its old requests pass to the next rule.
func (st *steering) meanwhile(then Op) Op {
	if parked := st.parkedRoute(st.parkable()); st.startsAgain && !parked.IsZero() {
		change := st.routeChange(st.place, st.ruleNow(st.place), parked)
		if change.Detail != "" && st.guardWrite(change).goes() {
			park := st.newReroute(change, st.Record.Status.Routes[st.place])
			park.Write, park.Then = setOp(change), then
			return park
		}
	}
	return st.upkeep(st.place, then, st.progress)
}

// outlivesItsTag tells whether the member has traffic although the tags do not describe it.
func (st *steering) outlivesItsTag(m *member) bool {
	return m.weight > 0 && !slices.Contains(st.DesiredNames(), m.name)
}

// keepingTLS returns the change without what it does to an existing listener's protocol and certificate.
func (s ResourceState) keepingTLS(change listenerOp) listenerOp {
	change.Want.Protocol, change.Want.TLS = change.Have.Protocol, change.Have.TLS
	change.Detail = s.describeChange(change)
	return change
}

// onceHealthy returns the write that will follow by itself if the awaited groups turn healthy, for a dry run to list.
func (st *steering) onceHealthy(change listenerOp) Op {
	if !st.some(func(m *member) bool { return m.awaited }) || st.some(func(m *member) bool { return m.awaited && m.targets == 0 }) {
		return nil
	}
	var final []*member
	for _, to := range st.want.Action.Forward {
		want, _ := st.Declaration.Group(to.ID)
		m := st.membersFor(to)
		if last := *m[len(m)-1]; last.name == model.GroupName(st.Resource, want) || !want.AutoReplace {
			last.weight = to.Weight
			final = append(final, &last)
		}
	}
	route := st.routeOf(final, func(m *member) int32 { return m.weight })
	route.Conditions = st.want.Conditions
	return setOp(st.routeChange(st.place, model.LiveRule{ARN: cmp.Or(change.Rule.ARN, Planned), Route: change.Route}, route))
}

// Planned stands for the ARN of a listener or a rule that a dry run would have created.
const Planned = "(planned)"

// routeChange returns the change that gives a place the route. It has no Detail if there is nothing to write.
func (s ResourceState) routeChange(place model.Place, have model.LiveRule, route model.Route) listenerOp {
	memory := s.Record.Status.Routes[place]
	change := listenerOp{Place: place, Have: s.listenerNow(place.Port), Rule: have, From: s.routeIn(place), Route: route, steered: true}
	change.Want, _ = s.Declaration.Listener(place.Port)
	if own, found := s.Declaration.OwnGroup(change.Want); found {
		change.Group = model.GroupName(s.Resource, own)
	}
	// A read that already shows the route may date from before the last write, which set another.
	change.Rewrites = have.Route.Equal(route) && !memory.Route.Equal(route) && moveLag.MayHide(memory.SetAt, s.Now) && !s.wrote(place)
	change.Detail = s.describeChange(change)
	return change
}

func setOp(change listenerOp) Op {
	if change.Priority == 0 {
		return SetListener(change)
	}
	return SetRule(change)
}
