package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file keeps the record of the instances that wait in a lifecycle hook of elbsync's.

// Waits returns the instances' waits that a fresh event or a read shows in a hook which may be ours. An
// event's wait began at the event, and so did its hook's timeout. The Since of a wait that was only read is zero.
func Waits(fleet model.Fleet, ids []string, events []model.InstanceEvent) (seen []model.LifecycleAction) {
	for _, event := range events {
		if event.Lifecycle.Waits() && model.IsOurHook(event.Hook) {
			at := lo.Earliest(cmp.Or(event.Time, fleet.ReadAt), fleet.ReadAt)
			seen = append(seen, model.LifecycleAction{Instance: event.ID, Lifecycle: event.Lifecycle, Since: at, HeartbeatAt: at})
		}
	}
	for _, id := range ids {
		// An event is newer than any read that disagrees with it.
		announced := slices.ContainsFunc(events, func(e model.InstanceEvent) bool {
			return e.ID == id && e.Lifecycle.State != "" && ChangeLag.MayHide(e.Time, fleet.ReadAt)
		})
		if lifecycle := fleet.Lifecycles[id]; lifecycle.Waits() && !announced {
			seen = append(seen, model.LifecycleAction{Instance: id, Lifecycle: lifecycle})
		}
	}
	return lo.UniqBy(seen, waitOf)
}

func waitOf(a model.LifecycleAction) [2]string { return [2]string{a.Instance, a.State} }

// MergeActions returns the actions for these waits, and those of them that are new. A wait that has just ended
// is not taken up again from a stale read, because completing it once more would end the instance's next wait.
func MergeActions(stored, seen []model.LifecycleAction, now time.Time) (actions, added []model.LifecycleAction) {
	known := lo.KeyBy(stored, waitOf)
	for _, action := range seen {
		switch old, isStored := known[waitOf(action)]; {
		case isStored && old.EndedAt.IsZero():
			actions = append(actions, old)
		case !isStored, action.Since.After(old.EndedAt), !actionLag.MayHide(old.EndedAt, now):
			action.Since = cmp.Or(action.Since, now)
			actions, added = append(actions, action), append(added, action)
		}
	}
	return actions, added
}

// Overdue tells whether the action has lasted longer than any drain. A long pause has an alarm of its own.
func Overdue(a model.LifecycleAction, pause model.Pause, now time.Time) bool {
	return !pause.Active && now.Sub(restarted(a.Since, pause)) > model.LongestDrain
}

// ActionProblems reports the actions whose last look failed, and those that should be over.
func ActionProblems(actions []model.LifecycleAction, pause model.Pause, now time.Time) (problems []model.Problem) {
	for _, a := range actions {
		if a.Awaited.Reason != "" && (a.Awaited.Reason != api.Waiting || Overdue(a, pause, now)) {
			problems = append(problems, NewProblem(a.Instance, a.Awaited.Reason, "lifecycle hook", "it is still in %s: %s", a.State, a.Awaited.Message))
		}
	}
	return problems
}

func describeActions(actions []model.LifecycleAction) (described []api.LifecycleAction) {
	for _, a := range lo.UniqBy(actions, waitOf) {
		described = append(described, api.LifecycleAction{Instance: a.Instance, State: a.State, Since: a.Since, Message: a.Awaited.Message})
	}
	return described
}
