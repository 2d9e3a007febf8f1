package plan

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file is about a listener's parked rule, which has ELB check groups that no other action names.

// planParking returns the step for the listener's parked rule, if it has or may need one. The rule
// takes groups before their actions change, and lets them go in the last step, once those have.
func (s ResourceState) planParking(want model.Listener, last bool) []Step {
	place := parkedPlace(want.Port)
	if len(s.closedPlaces(want))+len(s.inTransit(want)) == 0 && !lo.HasKey(s.Record.Status.Routes, place) {
		return nil
	}
	return []Step{{Key: keyOf(place), Op: Park{Port: want.Port, last: last}, Needs: []Key{AdditionsKey(want.Port)}}}
}

// closedPlaces returns the steered places of the listener whose groups a fixed response or a redirect keeps from ELB.
func (s ResourceState) closedPlaces(want model.Listener) (places []model.Place) {
	for _, rule := range want.AllRules() {
		place := model.Place{Port: want.Port, Priority: rule.Priority}
		closed := rule.Action.Response != model.Response{} || answersItself(s.routeIn(place))
		if closed && len(rule.Action.Forward) > 0 && s.steers(place) && !s.ruleAt(place).Foreign {
			places = append(places, place)
		}
	}
	return places
}

// park returns what to do with the parked rule.
func (s ResourceState) park(op Park, p Progress) Op {
	place, route := parkedPlace(op.Port), s.parkedRouteOf(op.Port, p)
	have := s.ruleNow(place)
	switch {
	case s.listenerNow(op.Port).ARN == "", route.IsZero() && !op.last, op.last && overlaps(keyOf(place), p.Unfinished):
		return nil
	case route.IsZero():
		return s.deleting(s.deleteRule(place))
	case have.Foreign:
		return s.priorityTaken(place, "that priority is reserved, so move the rule")
	}
	change := s.routeChange(place, have, route)
	reroute := s.newReroute(change, s.Record.Status.Routes[place])
	if change.Detail != "" {
		reroute.Write = SetRule(change)
	}
	return repairsSlowly(lo.Ternary(change.Detail == "", time.Time{}, s.nextRepairs()[keyOf(place)])).insteadOf(reroute, s.Resource.ARN, place.Tag())
}

// parkedRouteOf returns the route that the listener's parked rule needs, which is zero if it needs none.
func (s ResourceState) parkedRouteOf(port int32, p Progress) model.Route {
	want, _ := s.Declaration.Listener(port)
	parked := s.newSteering(parkedPlace(port), p)
	var members []*member
	for _, place := range s.closedPlaces(want) {
		st := s.newSteering(place, p)
		if st.want.Action.Response != (model.Response{}) || st.staysClosed() || s.ruleNow(parked.place).ARN != "" {
			members = append(members, st.parkable()...)
		}
	}
	for _, group := range s.inTransit(want) {
		members = append(members, parked.newMember(group))
	}
	return parked.parkedRoute(members)
}

// inTransit returns our groups that a place of the listener is about to drop, and that another place is still to take.
// If nothing named them in between, ELB would start their health checks afresh.
func (s ResourceState) inTransit(want model.Listener) (groups []model.TargetGroup) {
	parked := s.routeIn(parkedPlace(want.Port))
	for _, name := range s.ourGroups() {
		group, id := s.Groups[name], s.idOf(name)
		drops := slices.ContainsFunc(want.AllRules(), func(rule model.Rule) bool {
			return !rule.Action.Names(id) && s.routeIn(model.Place{Port: want.Port, Priority: rule.Priority}).Names(group.ARN)
		})
		takers := lo.Filter(s.placesFor(id), func(place model.Place, _ int) bool { return s.givesShare(place, name) })
		// A new rule of the same listener is made first.
		covered := slices.ContainsFunc(takers, func(place model.Place) bool {
			return s.routeIn(place).Names(group.ARN) || place.Port == want.Port && s.ruleNow(place).ARN == ""
		})
		if (drops || parked.Names(group.ARN)) && id.Named() && len(takers) > 0 && !covered && slices.Contains(s.DesiredNames(), name) {
			groups = append(groups, group)
		}
	}
	return lo.Ternary(s.Resource.Kind == api.KindApplication, groups, nil)
}

// givesShare tells whether a place that declares the group is to send it requests, as far as is known.
func (s ResourceState) givesShare(place model.Place, group string) bool {
	want, _ := s.declaredAt(place)
	standsBy := slices.Contains(want.Action.Forward, model.WeightedGroup{ID: s.idOf(group)})
	return want.Action.Response == model.Response{} && !standsBy && !slices.Contains(s.Record.Status.Routes[place].Yielded, group)
}
