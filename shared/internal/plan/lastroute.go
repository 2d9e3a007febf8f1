package plan

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file decides between the memory of a place and a read of it.

// routeIn returns the route from which the place is steered on. That is the one which elbsync last gave it, and not
// the one that was read: a read can be stale, and what somebody else did is to be undone in one call.
func (s ResourceState) routeIn(place model.Place) model.Route {
	if !s.remembers(place) {
		return s.ruleNow(place).Route
	}
	memory := s.Record.Status.Routes[place].Route
	route := memory
	route.Forward = lo.Filter(route.Forward, func(share model.Share, _ int) bool { return lo.HasKey(s.Groups, s.group(share.Group).Name) })
	if len(memory.Forward) > 0 && len(s.weightedGroups(route)) == 0 { // Somebody has deleted its groups.
		return s.ruleNow(place).Route
	}
	return route
}

// remembers tells whether the memory holds the last route that elbsync gave the place, and elbsync still upholds that route.
func (s ResourceState) remembers(place model.Place) bool {
	if s.Record.Status.Routes[place].Route.IsZero() || s.wrote(place) {
		return false
	}
	return s.tookEffect(place) && !s.isAbandoned(place)
}

var noRouteDigest = model.Route{}.Digest()

// tookEffect tells whether the remembered write counts as made.
func (s ResourceState) tookEffect(place model.Place) bool {
	switch s.Record.Status.Routes[place].Replaced {
	case "": // ELB has confirmed it.
	case noRouteDigest:
		// A creation that did not succeed says nothing of the place. It may have met a rule that an earlier one made.
		return false
	case s.ruleNow(place).Route.Digest():
		return s.buildsOnUnconfirmed(place)
	}
	return true
}

// isAbandoned tells whether the place has lost its tag, so that nothing will undo what somebody else does to it.
func (s ResourceState) isAbandoned(place model.Place) bool {
	memory := s.Record.Status.Routes[place]
	return place.Priority != model.ParkedPriority && !memory.LostAt.IsZero() && !moveLag.MayHide(memory.SetAt, s.Now)
}

// mayHaveMissedAWrite tells whether the memory is only a recent copy of a read. An emptied table takes
// the leases with it, so a pass that was under way may have written to the place since.
func (s ResourceState) mayHaveMissedAWrite(place model.Place) bool {
	status := s.Record.Status
	justCreated := lo.HasKey(status.NewListeners, place.Port) // Then the table remembers all of the listener's life.
	return status.Routes[place].SetAt.IsZero() && !justCreated && routeLag.MayHide(status.Steady.ModeSince, s.Now)
}

// buildsOnUnconfirmed tells whether to go on from a write that got no reply, and that the read does not show. The write is
// decided again instead if the tags have dropped its page or redirect, if its groups serve no more, or if the tags
// have not changed since and it was no rescue.
func (s ResourceState) buildsOnUnconfirmed(place model.Place) bool {
	memory := s.Record.Status.Routes[place]
	want, _ := s.declaredAt(place)
	dropped := answersItself(memory.Route) && want.Action.Response == model.Response{} && want.Action.Redirect == model.Redirect{}
	edited := s.Record.Status.Steady.Since.After(memory.SetAt)
	if !routeLag.MayHide(memory.SetAt, s.Now) || !edited && !s.rescues(memory.Route, s.ruleNow(place).Route) || dropped {
		return false
	}
	standings := s.standingsIn(memory.Route)
	return len(standings) == 0 || slices.ContainsFunc(standings, standing.mayServe)
}

// rescues tells whether a write moved traffic from groups that cannot serve to healthy ones. Deciding that again
// from the earlier route would find no traffic to protect, and so could let in a group that ELB has not checked.
func (s ResourceState) rescues(written, earlier model.Route) bool {
	from, to := s.standingsIn(earlier), s.standingsIn(written)
	dead := len(from) > 0 && !earlier.Parked() && !slices.ContainsFunc(from, standing.mayServe)
	return dead && len(to) > 0 && !written.Parked() && lo.EveryBy(to, func(g standing) bool { return g.healthy > 0 })
}
