package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file keeps the memory of steered places.

// rememberRoutes returns the memory of each steered place. Those that have gone are kept while a read could still show them.
func (s ResourceState) rememberRoutes(edited bool) map[model.Place]model.RouteMemory {
	last, memories := s.Record.Status.Routes, map[model.Place]model.RouteMemory{}
	declared, ours := s.declaredPlaces(), s.ourPlaces()
	for _, place := range lo.Uniq(slices.Concat(lo.Keys(last), lo.Keys(declared), ours)) {
		memory, known := last[place]
		exists, listener := slices.Contains(ours, place), s.listenerOn(place.Port)
		uncertain := moveLag.MayHide(memory.SetAt, s.Now) || known && place.Priority != 0 && listener.ARN != "" && !listener.RulesRead
		switch {
		case !lo.HasKey(declared, place) && (uncertain || exists && s.steers(place)):
			memory.LostAt, memory.Served = cmp.Or(memory.LostAt, s.Now), memory.Served || s.ruleMayServe(place)
		case !lo.HasKey(declared, place), !s.steers(place), s.steeringHasEnded(place) && !uncertain:
			continue
		case !exists && (!known || !memory.LostAt.IsZero()):
			memory = model.RouteMemory{SetAt: memory.SetAt, CreatedAt: memory.CreatedAt}
		default:
			memory.LostAt, memory.Served = time.Time{}, false
		}
		if s.mayHaveMissedAWrite(place) && !memory.Route.Equal(s.ruleAt(place).Route) {
			memory.Route = model.Route{} // What is there now may be elbsync's own work, and is not to be undone in one call.
		}
		if want, found := declared[place]; found && memory.Declared != want.Digest() {
			memory.Interrupted = model.Route{} // The edit starts from the stopgap, like any other from the route that serves.
			// With no memory at all, the age of what exists is unknown.
			memory.Declared, memory.DeclaredAt = want.Digest(), lo.Ternary(exists && s.RemembersNothing(), time.Time{}, s.Now)
		}
		if edited || s.vouchedFor() && !s.Options.DryRun {
			memory.Detached = nil // It is worth another try.
		}
		memories[place] = memory
	}
	return memories
}

// steeringHasEnded tells whether a default action is back to what a released tag can say.
func (s ResourceState) steeringHasEnded(place model.Place) bool {
	memory := s.Record.Status.Routes[place]
	confirmed := !memory.Route.IsZero() && memory.Replaced == ""
	return place.Priority == 0 && !s.declaresSteering(place) && confirmed &&
		memory.Route.Equal(s.setListener(lo.Must(s.Declaration.Listener(place.Port))).Route)
}

// newReroute returns an operation that only stores the change's intent.
func (s ResourceState) newReroute(change listenerOp, memory model.RouteMemory) Reroute {
	switch {
	case change.Detail == "":
		memory.Replaced = ""
	case !memory.Route.Equal(change.Route):
		memory.SetAt, memory.Replaced = s.Now, change.Rule.Route.Digest()
	}
	if change.Detail != "" && change.Rule.ARN == "" {
		memory.CreatedAt = s.Now
	}
	memory.Route = change.Route
	return Reroute{Place: change.Place, memory: memory, leavers: s.leavers(change)}
}

// leavers returns the records of our groups that the change takes out of its place, with the time of that.
func (s ResourceState) leavers(change listenerOp) map[string]model.GroupRecord {
	records := map[string]model.GroupRecord{}
	for _, group := range slices.Concat(s.groupsOf(change.Rule.Route), s.groupsOf(change.From)) {
		if !group.Ours || change.Route.Names(refOf(group)) {
			continue
		}
		record := s.Record.Status.Groups[group.Name]
		if !s.Options.Force && !s.forcedAway(group) {
			record.LeftAt = s.Now
		}
		elsewhere := lo.Values(lo.OmitByKeys(s.routes(), []model.Place{change.Place}))
		if !slices.ContainsFunc(elsewhere, func(route model.Route) bool { return route.Names(refOf(group)) }) {
			record.DetachedAt = s.Now
		}
		records[group.Name] = record
	}
	return records
}

// forcedAway tells whether an earlier pass forced the group's replacement.
func (s ResourceState) forcedAway(group model.TargetGroup) bool {
	want, found := s.Declaration.Group(s.idOf(group.Name))
	return found && s.forced(model.GroupName(s.Resource, want))
}

// Intended returns the status to store before the write.
func (r Reroute) Intended(status model.Status) model.Status {
	// The interrupted route is kept until ELB confirms the write that ends its stopgap.
	if r.memory.Replaced != "" && r.memory.Interrupted.IsZero() {
		r.memory.Interrupted = status.Routes[r.Place].Interrupted
	}
	status.Groups = lo.Assign(status.Groups, r.leavers)
	status.Routes = lo.Assign(status.Routes, map[model.Place]model.RouteMemory{r.Place: r.memory})
	return status
}

// Written returns the status once ELB has accepted the write.
func (r Reroute) Written(status model.Status, now time.Time) model.Status {
	r.memory.SetAt, r.memory.Replaced = now, ""
	r.leavers = lo.MapValues(r.leavers, func(record model.GroupRecord, _ string) model.GroupRecord {
		record.LeftAt = lo.Ternary(record.LeftAt.IsZero(), time.Time{}, now) // The pass may have taken a while to get here.
		return record
	})
	return r.Intended(status)
}

// Unmixable returns the status once ELB has refused, in these words, a write that only had it check more groups.
func (r Reroute) Unmixable(before model.Status, refusal string) model.Status {
	r.memory, r.leavers = before.Routes[r.Place], nil
	why := lo.SliceToMap(r.Attaches, func(name string) (string, string) { return name, "ELB answered: " + strings.TrimSuffix(refusal, ".") })
	r.memory.Detached = lo.Assign(r.memory.Detached, why)
	return r.Intended(before)
}

// Mixable undoes Unmixable, for a refusal that proved to be about something else.
func (r Reroute) Mixable(status, before model.Status) model.Status {
	r.memory, r.leavers = status.Routes[r.Place], nil
	r.memory.Detached = before.Routes[r.Place].Detached
	return r.Intended(status)
}
