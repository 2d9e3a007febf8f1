package plan

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file is about a stopgap: somebody's route that was left to serve because the groups of elbsync's route were empty.
// Their first targets answer nothing until ELB has checked them, so the stopgap cannot be undone in one call.

// routeOrStopgap returns the route from which the place is steered on. While that
// is a stopgap, it also returns elbsync's own route, which the stopgap has interrupted.
func (s ResourceState) routeOrStopgap(place model.Place) (from, interrupted model.Route) {
	from, interrupted = s.routeIn(place), s.Record.Status.Routes[place].Interrupted
	switch {
	case interrupted.IsZero() && s.startsFromStopgap(place):
		return s.ruleNow(place).Route, from
	case interrupted.IsZero() || slices.ContainsFunc(s.groupsOf(interrupted), func(g model.TargetGroup) bool { return !lo.HasKey(s.Groups, g.Name) }):
		return from, model.Route{}
	case s.stopgapHasEnded(place, interrupted):
		return interrupted, model.Route{}
	}
	return from, interrupted
}

// startsFromStopgap tells whether the route that was read is a stopgap, and the groups that it stands in for have unchecked targets now.
func (s ResourceState) startsFromStopgap(place model.Place) bool {
	own, read := s.routeIn(place), s.ruleNow(place).Route
	// The guard reports the repair that it holds for lack of targets as a held replacement.
	if !s.replacementIsHeld(place.Tag()) || !s.believesRead(place) || !s.routeServes(read) {
		return false
	}
	// Steering can keep a share only for a group of ours.
	steerable := model.SameConditions(own.Conditions, read.Conditions) && len(read.Forward) > 0 &&
		lo.EveryBy(s.weightedGroups(read), func(g model.TargetGroup) bool { return g.Ours })
	standings := s.standingsIn(own)
	return steerable && anyHasTargets(standings) && !slices.ContainsFunc(standings, standing.answers)
}

// stopgapHasEnded tells whether the interrupted route is ready, has been put back by hand, or has targets while its stopgap
// serves no more. Its groups had the traffic before, so they need not earn it as those of an edit must.
func (s ResourceState) stopgapHasEnded(place model.Place, interrupted model.Route) bool {
	standings := s.standingsIn(interrupted)
	ready := slices.ContainsFunc(standings, standing.proven) && lo.EveryBy(standings, func(g standing) bool { return g.proven() || g.empty() })
	putBack := s.believesRead(place) && s.ruleNow(place).Route.SameAction(interrupted)
	return ready || putBack || anyHasTargets(standings) && !s.routeServes(s.routeIn(place))
}

func (s ResourceState) believesRead(place model.Place) bool {
	return !routeLag.MayHide(s.Record.Status.Routes[place].SetAt, s.Now)
}

func anyHasTargets(standings []standing) bool {
	return slices.ContainsFunc(standings, func(g standing) bool { return g.targets > 0 })
}
