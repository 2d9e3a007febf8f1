package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file says what is in each place: a listener's default action, or one of its rules.

// declaredPlaces returns each place with what the tags declare for it.
func (s ResourceState) declaredPlaces() map[model.Place]model.Rule {
	places := map[model.Place]model.Rule{}
	for _, listener := range s.Declaration.Listeners {
		for _, rule := range listener.AllRules() {
			places[model.Place{Port: listener.Port, Priority: rule.Priority}] = rule
		}
	}
	return places
}

// declaredAt returns what the tags declare for one place.
func (s ResourceState) declaredAt(place model.Place) (model.Rule, bool) {
	listener, declared := s.Declaration.Listener(place.Port)
	rule, found := lo.Find(listener.AllRules(), func(rule model.Rule) bool { return rule.Priority == place.Priority })
	return rule, declared && found
}

// placesFor returns the places that should forward to the desired group.
func (s ResourceState) placesFor(id model.GroupID) []model.Place {
	return lo.Keys(lo.PickBy(s.declaredPlaces(), func(_ model.Place, rule model.Rule) bool { return rule.Action.Names(id) }))
}

// ourPlaces returns the places in which the reads showed something that is not somebody else's.
func (s ResourceState) ourPlaces() (places []model.Place) {
	for _, listener := range s.Listeners {
		for _, rule := range listener.AllRules() {
			if !rule.Foreign {
				places = append(places, model.Place{Port: listener.Port, Priority: rule.Priority})
			}
		}
	}
	return places
}

// ruleAt returns what the reads showed in the place. If that was nothing, the result has no ARN.
func (s ResourceState) ruleAt(place model.Place) model.LiveRule {
	rule, _ := lo.Find(s.listenerOn(place.Port).AllRules(), func(r model.LiveRule) bool { return r.Priority == place.Priority })
	return rule
}

// ruleNow returns what is in the place, as this pass has left it so far.
func (s ResourceState) ruleNow(place model.Place) model.LiveRule {
	if place.Priority == 0 {
		return s.listenerNow(place.Port).AllRules()[0]
	}
	return lo.ValueOr(s.SetRules, place, s.ruleAt(place))
}

// listenerNow returns the listener on the port, as this pass has left it so far, but with its rules as they were read.
func (s ResourceState) listenerNow(port int32) model.LiveListener {
	return lo.ValueOr(s.Set, port, s.listenerOn(port))
}

// NoteWrite records a write to a listener or a rule, for the steps that follow. The ARN is empty unless the write created it.
func (s ResourceState) NoteWrite(write Op, arn string) {
	switch op := write.(type) {
	case SetListener:
		listener := s.listenerNow(op.Port)
		listener.ARN, listener.Port, listener.Route = cmp.Or(listener.ARN, arn, Planned), op.Port, op.Route
		listener.Protocol, listener.TLS = op.Want.Protocol, op.Want.TLS
		s.Set[op.Port] = listener
	case SetRule:
		s.SetRules[op.Place] = model.LiveRule{ARN: cmp.Or(op.Rule.ARN, arn, Planned), Priority: op.Priority, Route: op.Route, Prelude: op.Rule.Prelude}
	case DeleteRule:
		s.SetRules[op.Place] = model.LiveRule{}
	}
}

func (s ResourceState) wrote(place model.Place) bool {
	return lo.HasKey(s.SetRules, place) || place.Priority == 0 && lo.HasKey(s.Set, place.Port)
}

// routes returns the route of each place of ours, as this pass has left it so far.
func (s ResourceState) routes() map[model.Place]model.Route {
	routes := map[model.Place]model.Route{}
	for _, place := range slices.Concat(s.ourPlaces(), lo.Keys(s.Record.Status.Routes), lo.Keys(s.SetRules)) {
		_, listens := s.Declaration.Listener(place.Port)
		if listens && !s.ruleNow(place).Foreign {
			routes[place] = s.routeIn(place)
		}
	}
	return routes
}

// steers tells whether traffic in the place moves only to health. Otherwise it is the default action of
// a listener that has a group of its own or a plain redirect, and is switched in one call.
func (s ResourceState) steers(place model.Place) bool {
	parked := s.ruleAt(parkedPlace(place.Port))
	return place.Priority != 0 || s.declaresSteering(place) || lo.HasKey(s.Record.Status.Routes, place) ||
		s.onlySteeringMakes(s.ruleAt(place).Route) || parked.ARN != "" && !parked.Foreign
}

func (s ResourceState) declaresSteering(place model.Place) bool {
	want, _ := s.declaredAt(place)
	steered := func(to model.WeightedGroup) bool {
		group, _ := s.Declaration.Group(to.ID)
		return to.ID.Named() || group.AutoReplace
	}
	return answersUnreleased(want.Action.Redirect, want.Action.Response) || slices.ContainsFunc(want.Action.Forward, steered)
}

// answersUnreleased tells whether an action answers requests itself, other than with a plain redirect to HTTPS.
func answersUnreleased(redirect model.Redirect, response model.Response) bool {
	return response != model.Response{} || redirect != model.Redirect{Port: redirect.Port}
}

// onlySteeringMakes tells whether the route has a named group of ours, or a group of ours beside its replacement.
func (s ResourceState) onlySteeringMakes(route model.Route) bool {
	ids := lo.FilterMap(s.groupsOf(route), func(g model.TargetGroup, _ int) (model.GroupID, bool) { return s.idOf(g.Name), g.Ours })
	return slices.ContainsFunc(ids, model.GroupID.Named) || len(lo.Uniq(ids)) < len(ids)
}

func parkedPlace(port int32) model.Place {
	return model.Place{Port: port, Priority: model.ParkedPriority}
}

// group returns the group that a route names. One that was not read has only its ARN and name.
func (s ResourceState) group(ref string) model.TargetGroup {
	for _, group := range s.Groups {
		if refOf(group) == ref {
			return group
		}
	}
	return model.TargetGroup{ARN: ref, Name: cmp.Or(model.ParseARN(ref).Name, ref)}
}

// refOf is how a route names the group.
func refOf(group model.TargetGroup) string { return cmp.Or(group.ARN, group.Name) }

// groupsOf returns the groups that a route names.
func (s ResourceState) groupsOf(route model.Route) []model.TargetGroup {
	return lo.Map(route.Forward, func(share model.Share, _ int) model.TargetGroup { return s.group(share.Group) })
}

// weightedGroups returns those of them that have a share.
func (s ResourceState) weightedGroups(route model.Route) []model.TargetGroup {
	return lo.FilterMap(route.Forward, func(share model.Share, _ int) (model.TargetGroup, bool) {
		return s.group(share.Group), share.Weight > 0
	})
}

// keyOf names the step that sets what is in the place.
func keyOf(place model.Place) Key {
	if place.Priority == 0 {
		return listenerKey(place.Port)
	}
	return Key(fmt.Sprintf("%s%d/%d/", rulesKey, place.Port, place.Priority))
}

// nounOf is what messages call the place.
func nounOf(place model.Place) string { return lo.Ternary(place.Priority == 0, "listener", "rule") }
