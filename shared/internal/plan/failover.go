package plan

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// An NLB withdraws a zone from DNS, for every listener, when any one of its groups is unhealthy there.
const (
	failoverCount      = "target_group_health.dns_failover.minimum_healthy_targets.count"
	failoverPercentage = "target_group_health.dns_failover.minimum_healthy_targets.percentage"
)

// onlyChecked tells whether an NLB checks the group, or is about to, without sending it any traffic.
func (s ResourceState) onlyChecked(want model.Group) bool {
	if s.Resource.Kind != api.KindNetwork {
		return false
	}
	checked := slices.ContainsFunc(s.placesFor(want.ID), func(place model.Place) bool {
		rule, _ := s.declaredAt(place)
		return s.steers(place) && (!s.routeIn(place).IsZero() || slices.Contains(rule.Action.Forward, model.WeightedGroup{ID: want.ID}))
	})
	ref := refOf(s.Groups[model.GroupName(s.Resource, want)])
	return checked && !s.surelyWeighted(ref) || s.standsBy(ref)
}

// standsBy tells whether some action names the group, and none gives it a share. A group that the tags
// have taken out of an action is in it until that action is written, or its listener deleted.
func (s ResourceState) standsBy(group string) bool {
	atZero := func(route model.Route) bool { return route.Names(group) && route.Weight(group) == 0 }
	return !s.surelyWeighted(group) && slices.ContainsFunc(slices.Concat(s.ourPlaces(), lo.Keys(s.Record.Status.Routes)), func(place model.Place) bool {
		return atZero(s.routeIn(place)) || atZero(s.ruleNow(place).Route)
	})
}

// planOldFailover is for a group that no tag declares any more. It runs after the listeners' steps, which mostly take
// such a group out or give its weight back, because nothing would restore its DNS failover.
func (s ResourceState) planOldFailover(group model.TargetGroup) []Step {
	if s.Resource.Kind != api.KindNetwork || !s.standsBy(refOf(group)) {
		return nil
	}
	want := withoutFailover(model.Group{ID: s.idOf(group.Name), Shape: group.Shape})
	return []Step{{Key: attributesKey(group.Name), Op: SuspendOldFailover{Name: group.Name, Want: want}}}
}

// surelyWeighted tells whether some place gives the group a share. The memory alone does not tell that after a write
// which got no reply, or once a read shows that somebody has set the group's weight to 0.
func (s ResourceState) surelyWeighted(group string) bool {
	for place, route := range s.routes() {
		read, memory := s.ruleNow(place).Route, s.Record.Status.Routes[place]
		takenAway := read.Names(group) && !routeLag.MayHide(memory.SetAt, s.Now)
		if route.Weight(group) > 0 && (read.Weight(group) > 0 || memory.Replaced == "" && !takenAway) {
			return true
		}
	}
	return false
}

// mayLoseShare tells whether this pass may leave the group in an NLB's action with no traffic.
func (s ResourceState) mayLoseShare(want model.Group) bool {
	return s.Resource.Kind == api.KindNetwork && slices.ContainsFunc(s.placesFor(want.ID), s.steers)
}

// withoutFailover returns the group with its DNS failover off. Like any attribute, that is undone once it is not asked for.
func withoutFailover(want model.Group) model.Group {
	want.Attributes = lo.Assign(want.Attributes, map[string]string{failoverCount: "off"})
	if lo.HasKey(want.Attributes, failoverPercentage) {
		want.Attributes[failoverPercentage] = "off"
	}
	return want
}

// protectZones switches DNS failover off for the groups that have no share, in a pass that changes nothing else of them.
// A drain goes ahead in such a pass, and would otherwise take zones out of DNS.
func (s ResourceState) protectZones() (steps []Step) {
	for _, want := range s.Declaration.Groups {
		if name := model.GroupName(s.Resource, want); s.Groups[name].Ours && s.inUse(s.Groups[name]) && s.onlyChecked(want) {
			want.Attributes = lo.PickByKeys(withoutFailover(want).Attributes, []string{failoverCount, failoverPercentage})
			steps = append(steps, Step{Key: attributesKey(name), Op: AddAttributes{Name: name, Want: want}})
		}
	}
	return steps
}
