package reconcile

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// This file writes the log lines that `elbsync history` reads. Their fields are those of api.HistoryEntry.

// changed records a write that follows from the tags.
func (p *pass) changed(key plan.Key, change api.Change) {
	p.changedBecause(key, change, plan.WhyChanged(p.state, change))
}

// changedBecause records a write, and logs it at once in case the function dies before it reports.
func (p *pass) changedBecause(key plan.Key, change api.Change, why plan.Why, instances ...string) {
	message := api.LogChange
	if p.Planned {
		message = "planned"
		p.keepProblemsInDryRun(key)
	}
	removes := strings.HasPrefix(change.Action, "Delete") || strings.HasPrefix(change.Action, "Deregister") ||
		strings.HasPrefix(change.Action, "Remove")
	p.Changes, p.Added, p.Removed = append(p.Changes, change), p.Added || !removes, p.Removed || removes
	entry := api.HistoryEntry{
		Action: change.Action, Resource: change.Resource, Owner: p.Resource, Detail: change.Detail,
		Instances: lo.Compact(instances), Cause: why.Cause, Actor: why.Actor,
	}
	p.Log.LogAttrs(context.Background(), slog.LevelInfo, message, attributesOf(entry)...)
}

// logCall logs somebody else's call about a tagged resource. Any delivery may be the first to get this far,
// so each one logs it. The line has the time of the call, which makes the copies equal.
func (r *run) logCall(ctx context.Context, event model.ResourceEvent, owner string) {
	if event.Caller == "" || r.options.Cause != model.Queued || !r.Log.Enabled(ctx, slog.LevelInfo) {
		return
	}
	targets := r.requests[event.Request].Targets
	details := lo.Map(targets, func(target model.Target, _ int) string { return target.String() })
	line := slog.NewRecord(cmp.Or(event.Time, r.Clock.Now()), slog.LevelInfo, api.LogCall, 0)
	line.AddAttrs(attributesOf(api.HistoryEntry{
		Action: event.Event, Resource: event.ARN, Owner: owner, Actor: event.Caller,
		Detail: strings.Join(append(details, describeTagChange(lo.FromPtr(event.Tags))...), ", "),
		Instances: lo.Uniq(lo.FilterMap(targets, func(target model.Target, _ int) (string, bool) {
			return target.ID, strings.HasPrefix(target.ID, "i-")
		})),
	})...)
	_ = r.Log.Handler().Handle(ctx, line) // The logger ignores this error too.
}

// describeTagChange leaves out other people's tags, whose values have no place in our logs.
func describeTagChange(change model.TagChange) (details []string) {
	for _, key := range slices.Sorted(maps.Keys(change.Set)) {
		if tags.IsOurs(key) {
			details = append(details, key+"="+change.Set[key])
		}
	}
	return append(details, lo.Filter(change.Removed, func(key string, _ int) bool { return tags.IsOurs(key) })...)
}

func attributesOf(entry api.HistoryEntry) []slog.Attr {
	attributes := lo.Filter([]slog.Attr{
		slog.String("action", entry.Action), slog.String("resource", entry.Resource), slog.String("detail", entry.Detail),
		slog.String("owner", entry.Owner), slog.String("cause", entry.Cause), slog.String("actor", entry.Actor),
	}, func(attribute slog.Attr, _ int) bool { return attribute.Value.String() != "" })
	if len(entry.Instances) > 0 {
		attributes = append(attributes, slog.Any("instances", entry.Instances))
	}
	return attributes
}
