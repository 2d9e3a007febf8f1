package plan

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file says what a pass has to read besides the listeners and groups, which for a converged load balancer is little.

// GroupsAtStake returns the groups whose targets the guard needs to know before any step runs: those that may
// lose their traffic, and other people's that a redirect may lead to. A converged load balancer has none.
func (s ResourceState) GroupsAtStake() []model.TargetGroup {
	var groups []model.TargetGroup
	for _, name := range s.ourGroups() {
		if s.inUse(s.Groups[name]) && !slices.Contains(s.DesiredNames(), name) {
			groups = append(groups, s.Groups[name])
		}
	}
	strangers := func(route model.Route) []model.TargetGroup {
		return lo.Reject(s.groupsOf(route), func(g model.TargetGroup, _ int) bool { return g.Ours })
	}
	for _, place := range s.ourPlaces() {
		have := s.ruleAt(place).Route
		listener, _ := s.Declaration.Listener(place.Port)
		switch _, declared := s.declaredAt(place); {
		case have.Parked():
		case declared && s.steers(place):
			groups = append(groups, strangers(have)...)
		case !declared || listenerOp(s.setListener(listener)).moves():
			groups = append(groups, s.groupsOf(have)...)
		}
	}
	for place, want := range s.declaredPlaces() {
		port := want.Action.Redirect.LocalPort()
		if !s.hasOurListener(place.Port) || s.ruleAt(place).Route.Redirect.LocalPort() == port {
			continue
		}
		for hops := 0; port != 0 && hops < len(s.Listeners); hops++ {
			destination := s.listenerOn(port).Route
			groups, port = append(groups, strangers(destination)...), destination.Redirect.LocalPort()
		}
	}
	slices.SortFunc(groups, func(a, b model.TargetGroup) int { return cmp.Compare(a.ARN, b.ARN) })
	return lo.UniqBy(groups, func(g model.TargetGroup) string { return g.ARN })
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

// CertificatesAtStake tells whether the plan could add to a listener's extra certificates, or destroy those of others.
func (s ResourceState) CertificatesAtStake(have model.LiveListener) bool {
	want, _ := s.Declaration.Listener(have.Port)
	return !have.Foreign && have.TLS.Certificate != "" && (want.TLS.Certificate == "" || len(want.ExtraCertificates) > 0)
}

// StickinessAtStake names the groups whose attributes no step reads, although they may share an action with another.
// Their users may have made them sticky.
func (s ResourceState) StickinessAtStake() (names []string) {
	for place, want := range s.declaredPlaces() {
		if !s.steers(place) || len(want.Action.Forward) == 0 {
			continue
		}
		sharing := lo.Map(s.groupsOf(s.routeIn(place)), func(g model.TargetGroup, _ int) string { return g.Name })
		for _, to := range want.Action.Forward {
			group, _ := s.Declaration.Group(to.ID)
			sharing = append(sharing, model.GroupName(s.Resource, group))
		}
		// A group may stand in for its replacement, also where it has not been before.
		sharing = append(sharing, lo.Filter(s.ourGroups(), func(name string, _ int) bool { return want.Action.Names(s.idOf(name)) })...)
		if parks := answersItself(s.routeIn(place)) || want.Action.Response != (model.Response{}); parks || len(lo.Uniq(sharing)) > 1 {
			names = append(names, sharing...)
		}
	}
	for _, memory := range s.Record.Status.Routes { // A group that has yielded may return to a place that the tags no longer describe.
		if len(memory.Yielded) > 0 {
			names = append(names, lo.Filter(s.ourGroups(), func(name string, _ int) bool { return lo.HasKey(memory.Shares, s.idOf(name)) })...)
		}
	}
	for _, want := range s.Declaration.Listeners {
		names = append(names, lo.Map(s.inTransit(want), func(g model.TargetGroup, _ int) string { return g.Name })...)
	}
	for _, want := range s.Declaration.Groups {
		if len(want.Attributes) > 0 {
			names = lo.Without(names, model.GroupName(s.Resource, want))
		}
	}
	return lo.Intersect(s.ourGroups(), lo.Uniq(names))
}
