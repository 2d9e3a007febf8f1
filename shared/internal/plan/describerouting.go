package plan

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// describeRouting returns nil for a listener of which its group or its redirect says it all.
func (s ResourceState) describeRouting(port int32, p Progress) *api.Routing {
	want, _ := s.Declaration.Listener(port)
	place, have := model.Place{Port: port}, s.listenerOn(port)
	routing := &api.Routing{Declared: s.declaredAction(place), Actual: s.actualAction(place)}

	priorities := lo.Map(want.Rules, func(rule model.Rule, _ int) int32 { return rule.Priority })
	for _, rule := range have.Rules {
		if !rule.Foreign {
			priorities = append(priorities, rule.Priority)
		}
	}
	for _, priority := range slices.Compact(slices.Sorted(slices.Values(priorities))) {
		routing.Rules = append(routing.Rules, s.describeRuleAt(model.Place{Port: port, Priority: priority}, p))
	}
	for _, arn := range want.ExtraCertificates {
		routing.ExtraCertificates = append(routing.ExtraCertificates, api.Certificate{ARN: arn, Exists: slices.Contains(have.Certificates, arn)})
	}
	if !s.steers(place) && len(routing.Rules)+len(routing.ExtraCertificates) == 0 {
		return nil
	}
	return routing
}

func (s ResourceState) describeRuleAt(place model.Place, p Progress) api.Rule {
	have := s.ruleAt(place)
	rule := api.Rule{Priority: place.Priority, Declared: s.declaredAction(place), Actual: s.actualAction(place)}
	rule.Parked = rule.Actual != nil && have.Route.Parked()
	if want, declared := s.declaredAt(place); declared {
		rule.Conditions, rule.Outdated = model.DescribeConditions(want.Conditions), rule.Actual != nil && s.lacksEdit(place, p)
	} else if !rule.Parked {
		rule.Conditions = model.DescribeConditions(have.Route.Conditions)
	}
	return rule
}

// lacksEdit tells whether the pass had to write to a steered place, or could not.
func (s ResourceState) lacksEdit(place model.Place, p Progress) bool {
	want, _ := s.declaredAt(place)
	return s.wrote(place) || overlaps(keyOf(place), p.Unfinished) || slices.ContainsFunc(want.Action.Forward, func(to model.WeightedGroup) bool {
		group, _ := s.Declaration.Group(to.ID)
		return overlaps(groupKey(model.GroupName(s.Resource, group)), p.Held)
	})
}

func (s ResourceState) declaredAction(place model.Place) *api.Action {
	want, declared := s.declaredAt(place)
	if !declared {
		return nil
	}
	action := answerOf(want.Action.Redirect, want.Action.Response)
	for _, to := range want.Action.Forward {
		group, _ := s.Declaration.Group(to.ID)
		action.Forward = append(action.Forward, api.Weight{Group: model.GroupName(s.Resource, group), Weight: to.Weight})
	}
	return action
}

func (s ResourceState) actualAction(place model.Place) *api.Action {
	have := s.ruleAt(place)
	if have.ARN == "" || have.Foreign {
		return nil
	}
	action := answerOf(have.Route.Redirect, have.Route.Response)
	for _, share := range have.Route.Forward {
		action.Forward = append(action.Forward, api.Weight{Group: s.group(share.Group).Name, Weight: share.Weight})
	}
	return action
}

func answerOf(redirect model.Redirect, response model.Response) *api.Action {
	return &api.Action{RedirectTo: redirect.Port, RedirectHost: redirect.Host, RedirectPath: redirect.Path, Respond: response.Code}
}

// heaviest names the group that has most of an action's traffic, or returns "".
func heaviest(action *api.Action) string {
	return lo.MaxBy(lo.FromPtr(action).Forward, func(a, b api.Weight) bool { return a.Weight > b.Weight }).Group
}
