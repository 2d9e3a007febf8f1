package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file is about a steered place whose edit or deletion is held, by the guard or by ELB. That can last for days,
// so the route that the place has is still repaired, and its shares still follow the health of its groups.

// upkeep returns the operation that looks after the place's present route, and then goes on with the other.
func (s ResourceState) upkeep(place model.Place, then Op, p Progress) Op {
	have := s.ruleNow(place)
	if have.ARN == "" {
		return then
	}
	st := s.keptSteering(place, p)
	change := s.routeChange(place, have, st.keptRoute())
	change.Want.Protocol, change.Want.TLS = change.Have.Protocol, change.Have.TLS
	if change.Detail = s.describeChange(change); change.Detail == "" || !s.guardUpkeep(change, p).goes() {
		return then
	}
	reroute := s.newReroute(change, st.memory)
	reroute.Write, reroute.Then = setOp(change), then
	return reroute
}

// AfterRefusal returns the upkeep of a place whose write ELB has refused, unless that would be the same write again.
func (s ResourceState) AfterRefusal(refused Reroute, p Progress) Op {
	upkeep, writes := s.upkeep(refused.Place, nil, p).(Reroute)
	set, isListener := refused.Write.(SetListener)
	changesListener := isListener && (set.Want.Protocol != set.Have.Protocol || set.Want.TLS != set.Have.TLS)
	if !writes || !changesListener && upkeep.memory.Route.Equal(refused.memory.Route) {
		return nil
	}
	return upkeep
}

// guardUpkeep has fewer rules than guardRoute, because it leaves each request with the place that elbsync last gave it to.
func (s ResourceState) guardUpkeep(change listenerOp, p Progress) verdict {
	return cmp.Or(repairsSlowly(s.pausedRepairs()[keyOf(change.Place)]),
		guard(listenerChange{s, p, change}, false, awaitsOwnerTag, keepsPrelude, bypassesNoLogin, awaitsLastMove, movesToTargets))
}

// bypassesNoLogin is stricter than keepsAuthentication, since no tag says which requests the restored conditions are meant to take.
func bypassesNoLogin(c listenerChange) verdict {
	hasLogin := slices.ContainsFunc(c.Have.Rules, func(rule model.LiveRule) bool { return !rule.Foreign && len(rule.Prelude) > 0 })
	if !hasLogin || model.SameConditions(c.Rule.Route.Conditions, c.Route.Conditions) {
		return verdict{}
	}
	return holdAs(api.Conflict, "the rule's old conditions could take requests past somebody's authentication")
}

// keptSteering steers by the present route and the remembered shares, in place of the tags.
func (s ResourceState) keptSteering(place model.Place, p Progress) *steering {
	st := &steering{ResourceState: s, progress: p, place: place, from: s.routeIn(place), memory: s.Record.Status.Routes[place]}
	st.want.Conditions = st.from.Conditions
	groups := s.groupsOf(st.from)
	for _, name := range slices.Sorted(maps.Keys(st.memory.Shares)) {
		if group, exists := s.Groups[name]; exists && !st.from.Names(refOf(group)) && st.returnsTo(name) {
			groups = append(groups, group)
		}
	}
	for _, group := range groups {
		m := st.newMember(group)
		m.listed, m.declared = !m.empty() || slices.Contains(s.DesiredNames(), m.name), m.present
		// A group that is alone in a route has the weight 1, whatever its share.
		if m.present == 0 && st.returnsTo(m.name) || m.present > 0 && len(st.from.Forward) == 1 {
			m.declared = cmp.Or(st.memory.Shares[m.name], m.present)
		}
		st.members = append(st.members, m)
	}
	return st
}

// returnsTo tells whether a group that has yielded may get its share back. It may not once the tags forward without it.
func (st *steering) returnsTo(group string) bool {
	want, _ := st.declaredAt(st.place)
	return slices.Contains(st.DesiredNames(), group) && (len(want.Action.Forward) == 0 ||
		slices.ContainsFunc(want.Action.Forward, func(to model.WeightedGroup) bool { return to.ID == st.idOf(group) && to.Weight > 0 }))
}

func (st *steering) keptRoute() model.Route {
	if st.closed() {
		return st.from
	}
	route := st.weighedRoute()
	return lo.Ternary(route.IsZero() || slices.Equal(route.Forward, st.from.Forward), st.from, route)
}

// servesAfterUpkeep tells whether a place that may serve nothing now would serve again without any edit. That is so if a group which
// has yielded is healthy again, or if somebody has taken out groups that have targets, so that ELB calls those unused.
func (s ResourceState) servesAfterUpkeep(place model.Place) bool {
	route, yielded := s.routeIn(place), s.Record.Status.Routes[place].Yielded
	return !route.Parked() && slices.ContainsFunc(route.Forward, func(share model.Share) bool {
		group := s.group(share.Group)
		if share.Weight == 0 {
			return slices.Contains(yielded, group.Name) && s.standingOf(group).healthy > 0
		}
		return !s.ruleNow(place).Route.Names(share.Group) && s.standingOf(group).unused > 0
	})
}
