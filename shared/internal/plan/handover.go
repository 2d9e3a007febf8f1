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

// This file is about requests that pass from one place of a listener to another. A request goes to the
// first rule that it meets, so a change to one place can hand it to any other.

// relatedEdits tells whether two places were edited so close together that they may be parts of one change.
func (s ResourceState) relatedEdits(a, b model.Place) bool {
	editedAt := func(place model.Place) time.Time {
		if memory, steered := s.Record.Status.Routes[place]; steered {
			return memory.DeclaredAt
		}
		return s.Record.Status.Steady.Since
	}
	return editedAt(a).Sub(editedAt(b)).Abs() <= successorWindow
}

// handsOverTogether keeps a place as it is while a rule that was edited with it cannot take its requests yet.
func handsOverTogether(c listenerChange) verdict {
	for _, rule := range c.Want.Rules {
		other := model.Place{Port: c.Port, Priority: rule.Priority}
		if other == c.Place || !c.handsOverTo(other) || !c.relatedEdits(c.Place, other) || c.takesItsRequests(other, rule) {
			continue
		}
		v := c.isSet(other)
		if v.goes() { // Its step comes later in this pass.
			var next model.Route
			if next, v = c.newSteering(other, c.progress).next(); model.SameConditions(next.Conditions, rule.Conditions) {
				continue
			}
		}
		stays := lo.Ternary(c.From.Parked(), "parked", "as it is")
		why := fmt.Sprintf("the %s stays %s, because %s cannot take its requests yet", nounOf(c.Place), stays, other.Tag())
		// The other rule's own wait never ends if its step cannot start, as when its priority is taken.
		since := cmp.Or(c.Record.Status.Routes[other].DeclaredAt, c.Record.Status.Steady.Since) // An emptied table has lost the first.
		if v.waits() && c.Now.Sub(since) < healthWait {
			return boundedWait(time.Time{}, "%s", why)
		}
		return holdAs(api.RemovalHeld, "%s; mend that rule or remove it, or replay with force", why)
	}
	return verdict{}
}

func (c listenerChange) takesItsRequests(place model.Place, want model.Rule) bool {
	return model.SameConditions(c.routeIn(place).Conditions, want.Conditions)
}

// handsOverTo tells whether the change alters what becomes of requests that the other rule may be meant to take.
// A change of weights does not, and a page with a 5xx status is a maintenance, which must not wait.
func (c listenerChange) handsOverTo(other model.Place) bool {
	switch {
	case c.Route.Parked(), !c.takesRequests():
		return false
	case c.From.IsZero(), c.From.Parked():
		return other.Priority < c.Priority
	case !model.SameConditions(c.From.Conditions, c.Route.Conditions):
		return true
	case c.Priority != 0 && other.Priority > c.Priority, c.From.SameAction(c.Route), c.Route.Response.Code >= 500, !c.routeServes(c.From):
		return false
	}
	ids := func(route model.Route) []model.GroupID {
		return lo.Map(c.weightedGroups(route), func(g model.TargetGroup, _ int) model.GroupID { return c.idOf(g.Name) })
	}
	return !lo.Some(ids(c.From), ids(c.Route))
}

// inHandoverOrder puts each rule that gives requests up after the rules that take them. Two that swap cannot both be.
func (s ResourceState) inHandoverOrder(want model.Listener) (ordered []model.Rule) {
	givesTo := func(from, to model.Rule) bool {
		have := s.routeIn(model.Place{Port: want.Port, Priority: from.Priority})
		return from.Priority != to.Priority && !have.Parked() && passesOn(have.Conditions, from.Conditions, to.Conditions)
	}
	for rest := slices.Clone(want.Rules); len(rest) > 0; {
		at := max(slices.IndexFunc(rest, func(from model.Rule) bool {
			return !slices.ContainsFunc(rest, func(to model.Rule) bool { return givesTo(from, to) })
		}), 0)
		ordered = append(ordered, rest[at])
		rest = slices.Delete(rest, at, at+1)
	}
	return ordered
}

// passesOn tells whether a rule has a value in its conditions that it is to lose, and that another rule is to have.
func passesOn(have, want, other []model.Condition) bool {
	values := func(conditions []model.Condition) []string {
		return lo.FlatMap(conditions, func(c model.Condition, _ int) []string {
			return lo.Map(c.Values, func(value string, _ int) string { return c.Field + " " + c.Header + " " + value })
		})
	}
	return lo.Some(lo.Without(values(have), values(want)...), values(other))
}

// keepsAuthentication is for a rule of ours to which somebody has added a login. If its requests passed to
// another rule, as when priorities change, they would be served without that.
func keepsAuthentication(c listenerChange) verdict {
	for _, guarded := range c.Have.Rules {
		stays, _ := lo.Find(c.Want.Rules, func(rule model.Rule) bool { return rule.Priority == guarded.Priority })
		for _, taker := range c.Want.Rules {
			involved := c.Priority == guarded.Priority || c.Priority == taker.Priority && !c.Route.Parked()
			open := len(c.ruleAt(model.Place{Port: c.Port, Priority: taker.Priority}).Prelude) == 0
			if involved && open && !guarded.Foreign && len(guarded.Prelude) > 0 && !model.SameConditions(c.Rule.Route.Conditions, c.Route.Conditions) &&
				passesOn(guarded.Route.Conditions, stays.Conditions, taker.Conditions) {
				return holdAs(api.Conflict, "the rules stay as they are, because priority %d would take requests from priority %d without its %s "+
					"action; give the tags the priorities that the rules have, or replay with force", taker.Priority, guarded.Priority, guarded.Prelude[0])
			}
		}
	}
	return verdict{}
}
