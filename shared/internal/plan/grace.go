package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// grace is how long the tags must stay the same before elbsync acts on the loss of one. Many tools
// rewrite tags one call at a time, so a tag that has just gone is often about to come back.
const grace = 20 * time.Second

// Remember returns the status with what this pass has learnt from the tags. It comes before Resource.
func Remember(s ResourceState) model.Status {
	status, mode := s.Record.Status, s.Mode()
	if !s.Found {
		return status
	}
	if status.Steady.Mode != "" && status.Steady.Mode != mode {
		status.Groups = lo.MapValues(status.Groups, func(record model.GroupRecord, _ string) model.GroupRecord {
			record.ForcedAt = time.Time{}
			return record
		})
		status.FailingSince = nil
		status.Routes = lo.MapValues(status.Routes, func(memory model.RouteMemory, _ model.Place) model.RouteMemory {
			memory.Route, memory.Awaited = model.Route{}, nil // What people do meanwhile is no drift.
			return memory
		})
	}
	steady := s.steady()
	edited := steady.Mode != status.Steady.Mode || steady.Digest != status.Steady.Digest
	if edited {
		status.Contests = nil // Following an edit is no repair.
	}
	status.Steady = steady
	if s.ManagesListeners() {
		s.Record.Status.Routes = status.Routes
		status.Listeners, status.Routes, status.ListenerRecords = s.rememberListeners(), s.rememberRoutes(edited), s.rememberAdditions()
	}
	return status
}

// steady says since when the tags have been as this pass read them. Any edit starts the grace again, because
// the mending of one slip is another rewrite. So does an edit that came and went between two reads.
func (s ResourceState) steady() model.Steady {
	steady := model.Steady{Mode: s.Mode(), ModeSince: s.Now, Since: s.Now}
	if s.Declaration.Valid() {
		steady.Digest = s.Declaration.Digest
	}
	if last := s.Record.Status.Steady; last.Mode == steady.Mode {
		steady.ModeSince, steady.Since = last.ModeSince, lo.Ternary(last.Digest == steady.Digest, last.Since, s.Now)
	}
	for _, event := range s.Events {
		if event.ARN != s.Resource.ARN || !touchesDeclaration(event.Tags) || event.Time.After(s.Now) {
			continue
		}
		since := event.Time
		if slices.ContainsFunc(lo.Keys(event.Tags.Set), func(key string) bool { return !lo.HasKey(s.Tags, key) }) {
			since = since.Add(time.Duration(tagLag)) // The tag may be missing only from stale reads.
		}
		steady.Since = lo.Latest(steady.Since, since)
	}
	return steady
}

func (s ResourceState) rememberListeners() map[int32]model.ListenerMemory {
	last, memories := s.Record.Status.Listeners, map[int32]model.ListenerMemory{}
	for port, memory := range last { // One stale read can lack both a new listener and its tag.
		if memory.LostAt = cmp.Or(memory.LostAt, s.Now); s.Now.Sub(memory.LostAt) < successorWindow {
			memories[port] = model.ListenerMemory{DeclaredAt: memory.DeclaredAt, LostAt: memory.LostAt}
		}
	}
	for _, have := range s.Listeners {
		if memory := last[have.Port]; !have.Foreign {
			memory.LostAt, memory.Served = cmp.Or(memory.LostAt, s.Now), memory.Served || s.listenerMayServe(have)
			memories[have.Port] = memory
		}
	}
	for _, want := range s.Declaration.Listeners {
		memory, known := last[want.Port]
		// A pass that died may have made the listener and stored nothing. With no memory at all, its age is unknown.
		unrecorded := !known && len(last) > 0
		if isNew := !known || !memory.LostAt.IsZero(); unrecorded || isNew && !s.hasOurListener(want.Port) {
			memory.DeclaredAt = s.Now
		}
		memories[want.Port] = model.ListenerMemory{DeclaredAt: memory.DeclaredAt}
	}
	return memories
}

// vouchedFor tells whether a person asked for this pass, and so means the tags as they are.
// A pass that only plans needs no such care either.
func (s ResourceState) vouchedFor() bool {
	o := s.Options
	return o.Force || s.Mode() == api.ModeObserve || !o.KeepGrace && (o.Cause == model.Replayed || o.DryRun)
}

// graceEnds is zero if there is no grace left to wait out.
func (s ResourceState) graceEnds() time.Time {
	if ends := s.steady().Since.Add(grace); ends.After(s.ReadAt) && !s.vouchedFor() {
		return ends
	}
	return time.Time{}
}

func (s ResourceState) awaitGrace(why string) verdict {
	if ends := s.graceEnds(); !ends.IsZero() {
		return waitUntil(ends, "%s", why)
	}
	return verdict{}
}
