package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file is about the last target of a group that shares its traffic with others. ELB answers an empty group's
// share with errors, and only a full pass can move that share.

const (
	// handoverTime is how long a last target that may still answer is kept, so that a full pass can move its share first.
	handoverTime = 15 * time.Second
	// heirTime is how long a group that has only new targets gets to turn healthy, before that wait begins.
	heirTime = 45 * time.Second
)

// givesWayFirst has the last target wait while its share is moved. It does not wait for that to succeed, because a drain is an order.
func givesWayFirst(r removal) verdict {
	until := r.handoverStart().Add(handoverTime)
	// A row is marked as removing before the call, which may never have been made.
	serves := r.State == model.Present || r.State == model.Removing || !r.GivingWaySince.IsZero()
	if r.Scope.TargetHealth { // ELB knows better than the ledger, which may have been emptied.
		serves = r.keepsTraffic()
	}
	// An address that its instance has released may answer for another, which this pass need not have read.
	released := r.ID != r.Instance && r.instanceOf()[r.ID] != r.Instance
	if mayAnswer := r.runs(r.Instance) || released; !mayAnswer || !serves || !r.Fleet.ReadAt.Before(until) {
		return verdict{}
	}
	return waitUntil(until, "it is the group's last target, and the other groups are taking over its share")
}

// handoverStart returns when the last target's wait began. ELB needs all of that wait to spread the move, so a full pass that
// finds the share unmoved starts it again. That goes on only for the length of one wait, since the share may have nowhere to go.
// If only targets that have just joined could take the share, the wait begins once they have had their time.
func (r removal) handoverStart() time.Time {
	start, unwanted := cmp.Or(restarted(r.GivingWaySince, r.Pause), r.Fleet.ReadAt), restarted(r.unwantedSince(), r.Pause)
	heirs, unmoved := r.Sharing[r.Group.Name]
	if unmoved && r.Fleet.ReadAt.Sub(unwanted) < handoverTime {
		start = lo.Latest(start, r.Fleet.ReadAt)
	}
	if first := r.firstJoined(heirs); !first.IsZero() && first.Sub(unwanted) < 2*handoverTime {
		start = lo.Latest(start, first.Add(heirTime))
	}
	return start
}

// An Heir is a group that could take another's share.
type Heir struct {
	ARN string
	// DetachedAt is when the group was last taken out of every action. ELB checks its targets afresh when it returns.
	DetachedAt time.Time
}

// firstJoined returns when the oldest wanted target of these groups joined, or zero if they have none.
// A target that is checked afresh counts as new.
func (r removal) firstJoined(heirs []Heir) (first time.Time) {
	for _, row := range r.Rows {
		heir, found := lo.Find(heirs, func(heir Heir) bool { return heir.ARN == row.GroupARN })
		if found && row.State == model.Present && row.UnwantedSince.IsZero() {
			joined := lo.Latest(row.Joined(), heir.DetachedAt)
			first = lo.Earliest(cmp.Or(first, joined), joined)
		}
	}
	return first
}

// sharingGroups returns, for each group that has a share, the other groups that are declared beside it with a weight.
func (s ResourceState) sharingGroups() map[string][]Heir {
	sharing, ours := map[string][]Heir{}, s.ourGroups()
	heirOf := func(name string) Heir { return Heir{s.Groups[name].ARN, s.Record.Status.Groups[name].DetachedAt} }
	for place, route := range s.routes() {
		if !s.steers(place) {
			continue
		}
		want, _ := s.declaredAt(place)
		weighted := want.Action.WithWeight()
		declared := lo.FilterMap(ours, func(name string, _ int) (Heir, bool) { return heirOf(name), weighted.Names(s.idOf(name)) })
		for _, name := range ours {
			if route.Weight(s.Groups[name].ARN) > 0 {
				sharing[name] = lo.Union(sharing[name], lo.Without(declared, heirOf(name)))
			}
		}
	}
	return sharing
}

// isLast is also true of an instance that has to leave while only newer ones, which may not be healthy yet, remain.
func (p *TargetPlan) isLast(r removal) bool {
	if !p.Group.Weighted || !p.Scope.AllInstances {
		return false
	}
	remaining := p.reachable()
	return len(remaining) == 0 || r.cause < deselected && lo.EveryBy(remaining, func(target model.Target) bool {
		since := cmp.Or(p.recorded[target].Joined(), p.Fleet.ReadAt)
		return since.After(r.Joined()) && groupLag.MayHide(since, p.Fleet.ReadAt)
	})
}

// reachable returns the wanted targets that are in a zone which the load balancer serves.
func (p *TargetPlan) reachable() []model.Target {
	return lo.Keys(lo.PickBy(p.wanted, func(_ model.Target, instance string) bool { return p.inServedZone(instance) }))
}

func (p *TargetPlan) inServedZone(instance string) bool {
	return zoneNotServed(p.Entry, p.Fleet.Instances[instance]) == ""
}

// MovesShares tells whether a pass over some instances has left work that only a full pass can do: a weighted group may have
// no target that answers, or keeps its last one after all, or a group that waits for its share has been given one.
// The last shows only if the status was read.
func MovesShares(s ResourceState) bool {
	awaits := func(group string) bool {
		return slices.ContainsFunc(lo.Values(s.Record.Status.Routes), func(memory model.RouteMemory) bool {
			return lo.HasKey(memory.Awaited, group) || slices.Contains(memory.Yielded, group) || slices.Contains(memory.Heirs, group)
		})
	}
	return slices.ContainsFunc(s.Synced, func(p TargetPlan) bool {
		cameBack := lo.SomeBy(lo.Values(p.recorded), func(row model.Row) bool { return !row.GivingWaySince.IsZero() })
		return p.runsOut || cameBack || len(p.Register) > 0 && awaits(p.Group.Name)
	})
}

// markWeighted tells instance events that the group must not keep its share once it is empty.
func (s ResourceState) markWeighted(group model.CatalogGroup, _ int) model.CatalogGroup {
	id := s.idOf(group.Name)
	for _, place := range s.placesFor(id) {
		want, _ := s.declaredAt(place)
		weighted := want.Action.WithWeight()
		group.Weighted = group.Weighted || len(weighted.Forward) > 1 && weighted.Names(id)
	}
	for place, route := range s.routes() { // The tags may have dropped a group that still has its share.
		want, _ := s.declaredAt(place)
		hasHeir := len(s.weightedGroups(route)) > 1 || len(s.Record.Status.Routes[place].Yielded) > 0 ||
			slices.ContainsFunc(want.Action.Forward, func(to model.WeightedGroup) bool { return to.Weight > 0 && to.ID != id })
		group.Weighted = group.Weighted || hasHeir && s.steers(place) && !route.Parked() && route.Weight(group.ARN) > 0
	}
	return group
}
