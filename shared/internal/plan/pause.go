package plan

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file keeps a pause from counting as time. Each wait and hold gives elbsync or an operator time to act, and
// during a pause nothing was done with that time. The timers in a status go on from where they stopped, because
// the guard compares them with each other. All other timers start again when the pause ends.

const (
	// catchUpTime is how long after a pause a resource may still be waiting for its first full pass.
	catchUpTime = 15 * time.Minute
	// messagesOutlast is how long a pause can be without any message being given up.
	messagesOutlast = 4 * time.Minute
)

// Resume returns the pause as it is once it has ended. An unreadable one has no start, and so no length.
func Resume(pause model.Pause, now time.Time) model.Pause {
	if !pause.Since.IsZero() {
		pause.Total += now.Sub(pause.Since)
	}
	return model.Pause{ResumedAt: now, Total: pause.Total}
}

// CatchingUp tells whether some catalog entries may still be those from before the last pause.
func CatchingUp(pause model.Pause, now time.Time) bool { return now.Sub(pause.ResumedAt) < catchUpTime }

// PredatesPause tells whether the resource has had no full pass since the pause, so that its entry may lack an edit of its tags.
func PredatesPause(record model.Record, pause model.Pause) bool {
	return record.Entry.ARN != "" && record.Status.CheckedAt.Before(pause.ResumedAt)
}

// StatusAfterPause moves the status's timers on by the length of the pauses that it has not been moved for yet.
func StatusAfterPause(status model.Status, pause model.Pause) model.Status {
	length := pause.Total - status.PausedFor
	if status.PausedFor = pause.Total; length <= 0 {
		return status
	}
	moved := func(t time.Time) time.Time {
		return lo.Ternary(t.IsZero(), t, lo.Latest(t, lo.Earliest(t.Add(length), pause.ResumedAt)))
	}
	movedAll := func(times map[string]time.Time) map[string]time.Time {
		return lo.MapValues(times, func(t time.Time, _ string) time.Time { return moved(t) })
	}
	status.WaitingSince, status.FailingSince = moved(status.WaitingSince), movedAll(status.FailingSince)
	if !status.RecheckUntil.IsZero() {
		status.RecheckUntil = pause.ResumedAt.Add(recheckFor)
	}
	status.Listeners = lo.MapValues(status.Listeners, func(m model.ListenerMemory, _ int32) model.ListenerMemory {
		m.DeclaredAt, m.LostAt = moved(m.DeclaredAt), moved(m.LostAt)
		return m
	})
	status.Routes = lo.MapValues(status.Routes, func(m model.RouteMemory, _ model.Place) model.RouteMemory {
		m.DeclaredAt, m.LostAt, m.Awaited = moved(m.DeclaredAt), moved(m.LostAt), movedAll(m.Awaited)
		return m
	})
	return status
}

// restarted returns when a timer counts as having started, if it runs at all.
func restarted(since time.Time, pause model.Pause) time.Time {
	return lo.Ternary(since.IsZero(), since, lo.Latest(since, pause.ResumedAt))
}

// AddOnAfterPause restarts the record's timers. It also gives up following a change in Route 53
// whose message may have been given up, so that the name gets a new change to follow.
func AddOnAfterPause(record model.AddOnRecord, pause model.Pause) model.AddOnRecord {
	record.UnsettledSince, record.Items = restarted(record.UnsettledSince, pause), slices.Clone(record.Items)
	for i, item := range record.Items {
		record.Items[i].LostAt = restarted(item.LostAt, pause)
		if item.Change != "" && pause.ResumedAt.Sub(item.ChangedAt) > messagesOutlast {
			record.Items[i].ChangedAt = time.Time{}
		}
	}
	return record
}

// EntryAfterPause counts the end of a pause as switching the resource back on. During a pause nobody
// follows the instances, so an address in a user's IP group may have passed to a stranger's target.
func EntryAfterPause(entry model.CatalogEntry, pause model.Pause) model.CatalogEntry {
	if slices.ContainsFunc(entry.Groups, func(g model.CatalogGroup) bool { return sharesAddresses(entry, g) }) {
		entry.ReenabledAt = lo.Latest(entry.ReenabledAt, pause.ResumedAt)
	}
	return entry
}
