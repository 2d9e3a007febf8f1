package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file is about a steered place whose edit or deletion is held, by the guard or by ELB. That can last for days,
// so the route that the place has is still repaired, and its shares still follow the health of its groups.

// upkeep returns the operation that looks after the place's present route, and then goes on with the other.
func (s ResourceState) upkeep(place model.Place, then Op, p Progress) Op {
	st := s.keptSteering(place, p)
	if st.from.IsZero() {
		return then
	}
	change := s.routeChange(place, s.ruleNow(place), st.keptRoute())
	if change.Have.ARN != "" {
		change = s.keepingTLS(change)
	}
	if m, found := st.aboutToGetShare(change.Detail != ""); found {
		wait := boundedWait(time.Time{}, "%s gets its share once it is healthy", m.name)
		then = InTurn{Ops: []Op{then, wait.insteadOf(nil, s.Resource.ARN, place.Tag())}}
	}
	if change.Detail == "" || !s.guardUpkeep(change, p).goes() {
		memory := s.Record.Status.Routes[place]
		memory.Heirs = st.memory.Heirs // Instance events need them, to know when to ask for a full pass.
		return Reroute{Place: place, Then: then, memory: memory}
	}
	reroute := s.newReroute(change, st.memory)
	reroute.Write, reroute.Then, reroute.upkeep = setOp(change), then, true
	return reroute
}

// AfterRefusal returns what can still be done in a place whose write ELB has refused.
func (s ResourceState) AfterRefusal(refused Reroute, p Progress) Op {
	switch {
	case refused.upkeep:
		return nil
	case refused.ChangesTLS(): // A certificate that is not issued yet must not hold up the route.
		change := s.keepingTLS(listenerOp(refused.Write.(SetListener)))
		alone := s.newReroute(change, refused.memory)
		alone.Write, alone.Then, alone.Attaches = lo.Ternary(change.Detail == "", nil, setOp(change)), refused.Then, refused.Attaches
		return alone
	}
	return s.upkeep(refused.Place, nil, p)
}

// ChangesTLS tells whether the write gives a listener another certificate or policy, and leaves its protocol.
func (r Reroute) ChangesTLS() bool {
	set, isListener := r.Write.(SetListener)
	return isListener && set.Want.Protocol == set.Have.Protocol && len(listenerDifference(set.Have, set.Want)) > 0
}

// guardUpkeep has fewer rules than guardRoute, because it leaves each request with the place that elbsync last gave it to.
func (s ResourceState) guardUpkeep(change listenerOp, p Progress) verdict {
	change.Want.Rules = nil // A login must not be bypassed on the way back to the kept conditions, whatever the tags say.
	for place, route := range s.routes() {
		if _, declared := s.declaredAt(place); place.Port == change.Port && place.Priority != 0 && (declared || place == change.Place) {
			change.Want.Rules = append(change.Want.Rules, model.Rule{Priority: place.Priority, Conditions: route.Conditions})
		}
	}
	return cmp.Or(repairsSlowly(s.nextRepairs()[keyOf(change.Place)]),
		guard(listenerChange{s, p, change}, false,
			awaitsOwnerTag, keepsPrelude, keepsAuthentication, awaitsLastMove, movesToTargets, awaitsUnconfirmedMove))
}

// keptSteering steers by the present route and the remembered shares, in place of the tags.
func (s ResourceState) keptSteering(place model.Place, p Progress) *steering {
	st := &steering{ResourceState: s, progress: p, place: place, from: s.routeIn(place), memory: s.Record.Status.Routes[place]}
	st.want.Conditions = st.from.Conditions
	if s.isAbandoned(place) && st.memory.Replaced == "" && !st.from.SameAction(st.memory.Route) { // Somebody's change stands.
		st.memory.Shares = nil
	}
	returning := st.returningGroups()
	for _, group := range lo.UniqBy(slices.Concat(s.groupsOf(st.from), returning), refOf) {
		m, share := st.newMember(group), st.memory.Shares[s.idOf(group.Name)]
		m.listed, m.declared = !group.Ours || slices.Contains(s.DesiredNames(), m.name), m.present
		switch {
		case m.present == 0 && slices.ContainsFunc(returning, func(g model.TargetGroup) bool { return g.Name == m.name }):
			m.declared, m.yielded = share, true
		case m.present > 0 && len(st.from.Forward) == 1: // A group that is alone in a route has the weight 1, whatever its share.
			m.declared = cmp.Or(share, m.present)
		}
		st.members = append(st.members, m)
	}
	return st
}

// returningGroups returns the groups that are owed a share which no group with targets holds for them.
// One that the tags have taken out of the action is owed nothing.
func (st *steering) returningGroups() (groups []model.TargetGroup) {
	if st.from.IsZero() || st.closed() {
		return nil
	}
	want, _ := st.declaredAt(st.place)
	for _, declared := range st.Declaration.Groups {
		stillWanted := len(want.Action.Forward) == 0 || want.Action.WithWeight().Names(declared.ID)
		hasShare := slices.ContainsFunc(st.weightedGroups(st.from), func(g model.TargetGroup) bool {
			return st.idOf(g.Name) == declared.ID && !st.standingOf(g).empty()
		})
		group, exists := st.Groups[model.GroupName(st.Resource, declared)]
		if exists && st.memory.Shares[declared.ID] > 0 && stillWanted && !hasShare {
			groups = append(groups, group)
		}
	}
	return groups
}

func (st *steering) keptRoute() model.Route {
	if st.closed() {
		return st.from
	}
	route := st.weighedRoute()
	st.memory.Heirs = namesOf(st.heirs())
	// A group cannot become sticky before its actions have, and what holds this place may be waiting for that group.
	turnsSticky := route.Sticky && !st.from.Sticky
	return lo.Ternary(route.IsZero() || slices.Equal(route.Forward, st.from.Forward) && !turnsSticky, st.from, route)
}

// aboutToGetShare finds a group whose wait for a share will soon end one way or the other, since no event will tell of that.
func (st *steering) aboutToGetShare(writes bool) (*member, bool) {
	justAttached := writes || targetLag.MayHide(st.memory.SetAt, st.Now) // ELB calls its targets unused until it sees that.
	return lo.Find(append(st.where(func(m *member) bool { return m.awaited }), st.heirs()...), func(m *member) bool {
		return m.checking+m.doubtful > 0 || justAttached && m.unused > 0 || m.healthy > 0 && st.justYielded(m)
	})
}

// servesAfterUpkeep tells whether a place that may serve nothing now would serve again without any edit. That is so if a group which
// has yielded has targets again, or if somebody has taken out groups that have targets, so that ELB calls those unused.
// A group that could not be read may have targets.
func (s ResourceState) servesAfterUpkeep(place model.Place, p Progress) bool {
	return s.keptSteering(place, p).some(func(m *member) bool {
		return m.declared > 0 && (m.present == 0 || !s.ruleNow(place).Route.Names(m.ref)) && (!m.known || m.healthy+m.checking+m.unused > 0)
	})
}
