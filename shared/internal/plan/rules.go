package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// planRule returns the step for a declared rule.
func (s ResourceState) planRule(place model.Place) Step {
	step := Step{Key: keyOf(place), Op: Steer{Place: place}, Needs: []Key{AdditionsKey(place.Port)}}
	if s.ruleAt(place).Foreign {
		step.Op = s.priorityTaken(place, "delete that rule, or choose another priority")
	}
	return step
}

func (s ResourceState) priorityTaken(place model.Place, cure string) Op {
	if s.isNewRule(place) {
		return s.awaitOwnerTag(fmt.Sprintf("rule %d on port %d", place.Priority, place.Port))
	}
	return hold(s.Resource.ARN, api.Conflict, fmt.Sprint(place.Tag(), " ", place.Priority),
		"%s: priority %d has a rule that elbsync did not make; %s", place.Tag(), place.Priority, cure)
}

// planRuleDeletions returns a step for each rule of ours on the listener that no tag declares, and then one for its parked rule.
func (s ResourceState) planRuleDeletions(want model.Listener) (steps []Step) {
	memories := s.Record.Status.Routes
	places := lo.Filter(lo.Keys(memories), func(place model.Place, _ int) bool {
		_, declared := s.declaredAt(place)
		return place.Port == want.Port && !declared && place.Priority != model.ParkedPriority
	})
	slices.SortFunc(places, func(a, b model.Place) int { return cmp.Compare(a.Priority, b.Priority) })
	for _, place := range places {
		if operation := s.deleteRule(place); operation != nil {
			steps = append(steps, Step{Key: keyOf(place), Op: operation, Needs: []Key{AdditionsKey(want.Port)}})
		}
	}
	return append(steps, s.planParking(want, true)...)
}

// deleteRule returns nil if nothing of ours is in the place.
func (s ResourceState) deleteRule(place model.Place) Op {
	have, memory := s.ruleNow(place), s.Record.Status.Routes[place]
	switch {
	case have.ARN != "" && !have.Foreign:
		change := listenerOp{Place: place, Have: s.listenerOn(place.Port), Rule: have, From: have.Route, steered: true}
		change.Detail = s.describeRule(place, have.Route) + destroying(preludeWords(have.Prelude))
		return DeleteRule(change)
	case !memory.Route.IsZero() && s.isNewRule(place): // It would leak if it were forgotten now.
		return Wait{Resource: s.Resource.ARN, Message: fmt.Sprintf("ELB may not show the new rule %d on port %d, or its tags, yet", place.Priority, place.Port)}
	}
	return nil
}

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
	return repairsSlowly(lo.Ternary(change.Detail == "", time.Time{}, s.pausedRepairs()[keyOf(place)])).insteadOf(reroute, s.Resource.ARN, place.Tag())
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

// deleting wraps the deletion of a rule, so that its groups keep their targets for a while. Other operations stay as they are.
func (s ResourceState) deleting(operation Op) Op {
	remove, deletes := operation.(DeleteRule)
	if !deletes {
		return operation
	}
	reroute := s.newReroute(listenerOp(remove), s.Record.Status.Routes[remove.Place])
	reroute.Write = remove
	return reroute
}

// RulesAtStake tells whether the plan needs the rules of a listener, and whether some of them may be ours.
func (s ResourceState) RulesAtStake(have model.LiveListener) (read, mayBeOurs bool) {
	if s.Resource.Kind != api.KindApplication || have.Foreign {
		return false, false
	}
	want, desired := s.Declaration.Listener(have.Port)
	remembered := slices.ContainsFunc(lo.Keys(s.Record.Status.Routes), func(place model.Place) bool { return place.Port == have.Port })
	mayBeOurs = len(want.Rules) > 0 || s.steers(model.Place{Port: have.Port}) || remembered || s.RemembersNothing()
	return mayBeOurs || !desired, mayBeOurs
}

// RemembersNothing is true until the first pass over a load balancer's listeners, and after the table was emptied.
func (s ResourceState) RemembersNothing() bool {
	return len(s.Record.Status.Listeners)+len(s.Record.Status.Groups) == 0
}
