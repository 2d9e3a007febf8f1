package command

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

// leadTime is how long before a removal a call may have led to it. It covers the grace, a sweep and a paced removal.
const leadTime = 15 * time.Minute

// story is the part of the log that is about one subject.
type story struct {
	log []api.HistoryEntry
	// told says for each entry of the log whether it is about the subject, and recent enough.
	told     []bool
	since    time.Time
	removals []removal
}

// removal is an entry that took targets out. A call since the time from may have led to it.
type removal struct {
	api.HistoryEntry
	from time.Time
}

func (r removal) follows(call api.HistoryEntry) bool {
	return !call.Time.Before(r.from) && !call.Time.After(r.Time)
}

func newStory(log []api.HistoryEntry, concerns []bool, since time.Time) story {
	s := story{log: log, since: since, told: make([]bool, len(log))}
	// A pause stretches the time between a call and its removal.
	var paused, resumed time.Time
	for i, e := range log {
		s.told[i] = (concerns[i] || isSwitch(e)) && !e.Time.Before(since)
		switch {
		case e.Kind == api.LogPause && (paused.IsZero() || !resumed.IsZero()):
			paused, resumed = e.Time, time.Time{}
		case e.Kind == api.LogResume:
			resumed = e.Time
		case s.told[i] && e.Kind == api.LogChange && strings.HasPrefix(e.Action, "Deregister"):
			r := removal{e, e.Time.Add(-leadTime)}
			if resumed.After(r.from) {
				r.from = paused.Add(-leadTime)
			}
			s.removals = append(s.removals, r)
		}
	}
	return s
}

// entries adds the tag edits that came shortly before a removal, which a later pass may have made without knowing the caller.
func (s story) entries() (entries []api.HistoryEntry) {
	for i, e := range s.log {
		ledTo := func(r removal) bool {
			return r.follows(e) && (e.Resource == r.Resource || e.Resource == r.Owner && r.Owner != "")
		}
		if s.told[i] || isTagEdit(e) && slices.ContainsFunc(s.removals, ledTo) {
			entries = append(entries, e)
		}
	}
	return withoutCopies(entries)
}

func isSwitch(e api.HistoryEntry) bool { return e.Kind == api.LogPause || e.Kind == api.LogResume }

func isTagEdit(e api.HistoryEntry) bool {
	return e.Kind == api.LogCall && (e.Action == "AddTags" || e.Action == "RemoveTags")
}

// withoutCopies keeps one line for each call, which the functions log for each delivery of its event and each resource that it concerns.
func withoutCopies(entries []api.HistoryEntry) []api.HistoryEntry {
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(e api.HistoryEntry) bool {
		if e.Kind != api.LogCall {
			return false
		}
		key := fmt.Sprintf("%d %q", e.Time.UnixNano(), []string{e.Action, e.Resource, e.Detail, e.Actor})
		copied := seen[key]
		seen[key] = true
		return copied
	})
}
