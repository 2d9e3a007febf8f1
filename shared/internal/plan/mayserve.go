package plan

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file says whether a deletion could cost requests. A stale read can make a place that serves look idle.

func (s ResourceState) ruleMayServe(place model.Place) bool {
	return s.ruleServes(s.ruleAt(place)) || s.mayServeUnseen(place)
}

// listenerMayServe is for a listener with all its rules.
func (s ResourceState) listenerMayServe(listener model.LiveListener) bool {
	places := append(lo.Keys(s.Record.Status.Routes), model.Place{Port: listener.Port})
	return s.listenerServes(listener) || slices.ContainsFunc(places, func(place model.Place) bool {
		return place.Port == listener.Port && s.mayServeUnseen(place)
	})
}

// mayServeUnseen tells whether the place may serve by a route that the read does not show yet. Either elbsync
// remembers writing such a route, or ELB calls a group of the route that was read not in use.
func (s ResourceState) mayServeUnseen(place model.Place) bool {
	memory, read := s.Record.Status.Routes[place], s.ruleAt(place).Route
	if moveLag.MayHide(memory.SetAt, s.Now) && !memory.Route.Equal(read) && s.servesOrAnswers(memory.Route) {
		return true
	}
	return slices.ContainsFunc(s.weightedGroups(read), func(group model.TargetGroup) bool {
		// ELB gives the same reason for a target in a zone that is not served.
		return slices.ContainsFunc(lo.Values(lo.OmitByKeys(group.Targets, lo.Keys(group.OutOfZone))), model.Health.NotInUse)
	})
}
