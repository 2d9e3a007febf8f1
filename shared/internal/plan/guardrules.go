package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file has the guard's rules that only a listener's rules, and groups that have left a steered route, meet.

// How long a group keeps its targets after it has left a route. Until ELB has spread the change, requests still reach it.
const (
	lingerOnALB = time.Minute
	lingerOnNLB = 10 * time.Minute
)

func (s ResourceState) lingersUntil(group string) time.Time {
	return s.Record.Status.Groups[group].LeftAt.Add(lo.Ternary(s.Resource.Kind == api.KindNetwork, lingerOnNLB, lingerOnALB))
}

// spareGroups names the declared groups that no action has or wants, and that the last requests have left.
func (s ResourceState) spareGroups() (names []string) {
	for _, name := range s.ourGroups() {
		group, id := s.Groups[name], s.idOf(name)
		_, declared := s.Declaration.Group(id)
		if declared && !s.inUse(group) && len(s.placesFor(id)) == 0 && !s.lingersUntil(name).After(s.Now) && !s.hasShare(group) {
			names = append(names, name)
		}
	}
	return names
}

// guardGroupDeletion returns the deletion, or what keeps it from going ahead.
func (s ResourceState) guardGroupDeletion(op DeleteGroup) Op {
	for place, route := range s.routes() {
		if s.steers(place) && route.Names(s.Groups[op.Name].ARN) { // The step of that place says why.
			return Blocked{}
		}
	}
	ends := s.lingersUntil(op.Name)
	if !s.Found || s.Options.Force || !ends.After(s.Now) {
		return op
	}
	return boundedWait(ends, "%s has lost its traffic, and keeps its targets until the last requests have left it", op.Name).insteadOf(op, s.Resource.ARN, "")
}

// deletesAfterOtherRules is for a rule whose requests are to go to a rule or a default action that was edited with it.
func deletesAfterOtherRules(c listenerChange) verdict {
	if !c.servesOrServed() {
		return verdict{}
	}
	memories := c.Record.Status.Routes
	listener, _ := c.Declaration.Listener(c.Port)
	for _, rule := range listener.AllRules() {
		place := model.Place{Port: c.Port, Priority: rule.Priority}
		if memories[c.Place].LostAt.Sub(memories[place].DeclaredAt) > successorWindow {
			continue
		}
		if v := cmp.Or(c.isSet(place), c.forwardsToHealth(place)); !v.goes() {
			v.why = "the tag has gone, but the rule goes on serving, because " + v.why
			return withCure(v, "mend that or put the tag back, or replay with force")
		}
	}
	return verdict{}
}

// isSet objects unless this pass has left the place as it is declared.
func (c listenerChange) isSet(place model.Place) verdict {
	switch key := keyOf(place); {
	case overlaps(key, c.progress.Held):
		return holdAs(api.RemovalHeld, "%s is not in force", place.Tag())
	case overlaps(key, c.progress.Unfinished) && !c.progress.Partial && !slices.ContainsFunc(c.progress.Waits, func(w model.Problem) bool { return w.Step == key }):
		return holdAs(api.RemovalHeld, "the groups of %s are not set up", place.Tag())
	case overlaps(key, c.progress.Unfinished):
		return waitFor("%s is not in force yet", place.Tag())
	}
	return verdict{}
}
