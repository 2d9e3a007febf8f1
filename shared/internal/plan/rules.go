package plan

import (
	"cmp"
	"fmt"
	"slices"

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
