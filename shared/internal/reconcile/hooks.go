package reconcile

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// parallelActions is how many instances' hooks get a heartbeat, or are completed, at once.
const parallelActions = 8

// hookLook is one look at all the instances that wait in hooks of ours. One message keeps coming back for them all,
// so that a large scale-in costs one read of each group for each look. It takes no lease, because all its writes can be repeated.
type hookLook struct {
	*pass
	plan.HookState
	// failure is the first read that failed. Heartbeats go on without it.
	failure error
}

// followLifecycleActions takes a look for the newest of the messages that ask for one, unless a newer one has taken over.
func (r *run) followLifecycleActions(ctx context.Context, asking []model.Origin) {
	if len(asking) == 0 || !r.Settings.AutoScaling {
		return
	}
	newest := lo.LatestBy(asking, func(o model.Origin) time.Time { return o.Time })
	l := &hookLook{pass: r.newNote(newest.Request)}
	stored, err := r.Store.LifecycleActions(ctx)
	queued := r.options.Cause == model.Queued
	if err == nil && (len(stored.Actions) == 0 || queued && stored.FollowedSince.After(newest.Time)) {
		return
	}
	if err == nil && queued && newest.Time.After(stored.FollowedSince) {
		err = l.unlessDryRun(func() error { return r.Store.SaveFollower(ctx, newest.Time) })
	}
	var left []model.LifecycleAction
	if l.Mode, l.Actions = r.Settings.Mode, stored.Actions; err == nil {
		left, err = l.look(ctx)
	}
	if err != nil {
		l.abort("lifecycle actions", err)
	} else if len(left) > 0 {
		l.comeBack(left)
	}
}

// comeBack has the message come back. Its successor is sent with no delay, which would count towards the queue's age.
func (l *hookLook) comeBack(left []model.LifecycleAction) {
	for _, a := range left {
		l.Waits = append(l.Waits, plan.NewProblem(a.Instance, api.Waiting, a.State, "it is in %s: %s", a.State, a.Awaited.Message))
	}
	if again := l.errand(l.Settings.UrgentQueue, api.Request{LifecycleActions: true}, 0); again.RequeueAfter > 0 {
		l.Errand, l.RequeueAfter = again.Errand, l.NextLook(left)
	}
}

// look returns the actions that are left, and the errors of the table.
func (l *hookLook) look(ctx context.Context) (left []model.LifecycleAction, err error) {
	ids := lo.Uniq(lo.Map(l.Actions, func(a model.LifecycleAction, _ int) string { return a.Instance }))
	var over []model.LifecycleAction
	var lifecycleErr error
	l.Fleet.Lifecycles, lifecycleErr = l.Cloud.Lifecycles(ctx, ids)
	if l.Fleet.ReadAt = l.Clock.Now(); lifecycleErr != nil {
		left = lo.Map(l.Actions, func(a model.LifecycleAction, _ int) model.LifecycleAction { return failed(a, lifecycleErr) })
		l.Setbacks = append(l.Setbacks, lifecycleErr)
	} else {
		var shown []model.LifecycleAction
		shown, left, over = l.Sort()
		for i := range left {
			left[i].Awaited = awaiting("Auto Scaling does not show that yet")
		}
		waiting, ended := l.settle(ctx, shown)
		left, over = append(left, waiting...), append(over, ended...)
	}
	return left, l.unlessDryRun(func() error { return l.Store.SaveLifecycleActions(ctx, left, over) })
}

func awaiting(what string) api.Finding { return api.Finding{Reason: api.Waiting, Message: what} }

func failed(a model.LifecycleAction, err error) model.LifecycleAction {
	a.Awaited = unanswered("", "its hook cannot be completed", err).Finding
	return a
}

// settle completes the hooks that have nothing to wait for, and keeps the others alive.
func (l *hookLook) settle(ctx context.Context, shown []model.LifecycleAction) (waiting, ended []model.LifecycleAction) {
	l.Hooks = map[string][]model.Hook{}
	hookErrs := map[string]error{}
	for _, group := range lo.Uniq(lo.Map(shown, func(a model.LifecycleAction, _ int) string { return a.Group })) {
		l.Hooks[group], hookErrs[group] = l.Cloud.OurHooks(ctx, group)
	}
	ours, ended := lo.FilterReject(shown, func(a model.LifecycleAction, _ int) bool { return len(l.HooksOf(a)) > 0 || hookErrs[a.Group] != nil })
	verdicts := l.judge(ctx, ours)
	results := make([]actionResult, len(ours))
	l.Clock.Each(len(ours), parallelActions, func(i int) {
		if results[i] = (actionResult{action: ours[i], err: hookErrs[ours[i].Group]}); results[i].err == nil {
			results[i] = l.act(ctx, ours[i], verdicts[i])
		}
	})
	for i, result := range results {
		for _, hook := range result.completed {
			l.changed(plan.AutoScalingKey, api.Change{Action: "CompleteLifecycleAction", Resource: result.action.Instance, Detail: "CONTINUE " + hook + " of " + result.action.Group})
		}
		if result.ended {
			ended = append(ended, result.action)
		} else {
			waiting = append(waiting, l.stillWaiting(result, verdicts[i]))
		}
	}
	return waiting, ended
}

// stillWaiting notes what the action waits for. If its targets stay as they were, as after a lost event, it asks
// once for a pass. Asking again would make a line of messages that trips Lambda's loop detection.
func (l *hookLook) stillWaiting(result actionResult, v plan.HookVerdict) model.LifecycleAction {
	a := result.action
	a.Awaited, a.Behind = awaiting(cmp.Or(v.Awaited, "Auto Scaling has not begun the hook yet")), a.Behind+min(len(v.Behind), 1)
	if err := cmp.Or(result.err, l.failure); err != nil {
		a, l.Setbacks = failed(a, err), append(l.Setbacks, err)
	}
	if len(v.Behind) > 0 && a.Behind == 2 {
		l.askForPasses(v.Behind)
	}
	return a
}

func (l *hookLook) askForPasses(resources []string) {
	for _, arn := range resources {
		l.followUps = append(l.followUps, Outcome{Resource: arn, Planned: l.Planned, Progress: plan.Progress{RequeueAfter: plan.Soon}})
	}
}

// judge reads what the verdicts need. After a failed read nothing is completed, and every hook gets heartbeats.
func (l *hookLook) judge(ctx context.Context, actions []model.LifecycleAction) []plan.HookVerdict {
	if len(actions) == 0 {
		return nil
	}
	if l.failure = l.readMembership(ctx, actions); l.failure != nil {
		return slices.Repeat([]plan.HookVerdict{{Awaited: l.failure.Error(), Heartbeats: true}}, len(actions))
	}
	l.readHealth(ctx, actions)
	verdicts := lo.Map(actions, func(a model.LifecycleAction, _ int) plan.HookVerdict { return l.Judge(a) })
	if !slices.ContainsFunc(verdicts, func(v plan.HookVerdict) bool { return v.Awaited == "" }) {
		return verdicts
	}
	unknown, err := l.uncatalogued(ctx)
	if l.failure = cmp.Or(l.failure, err); err != nil || len(unknown) > 0 {
		for i, v := range verdicts {
			if v.Awaited == "" {
				verdicts[i] = plan.HookVerdict{Awaited: "the catalog may lack a resource that has it", Heartbeats: true, Behind: unknown}
			}
		}
	}
	return verdicts
}

func (l *hookLook) readMembership(ctx context.Context, actions []model.LifecycleAction) error {
	ids := lo.Map(actions, func(a model.LifecycleAction, _ int) string { return a.Instance })
	var fleet model.Fleet
	err := clock.All(l.Clock,
		func() (err error) { l.Catalog, err = l.Store.Catalog(ctx); return err },
		func() (err error) { fleet, err = l.readFleet(ctx, ids); return err },
	)
	if err != nil {
		return err
	}
	fleet.Lifecycles = l.Fleet.Lifecycles
	l.Fleet = fleet
	instances := map[string][]string{}
	for _, a := range actions {
		for _, entry := range l.EntriesOf(a) {
			instances[entry.ARN] = append(instances[entry.ARN], a.Instance)
		}
	}
	l.Ledgers, err = l.Store.LedgersOf(ctx, instances)
	return err
}

// readHealth leaves out a group that cannot be read, so that only its own instances wait for it. A deleted group has no targets.
func (l *hookLook) readHealth(ctx context.Context, actions []model.LifecycleAction) {
	concerned := map[string]bool{}
	for _, a := range actions {
		for _, entry := range l.EntriesOf(a) {
			for _, group := range entry.Groups {
				concerned[group.ARN] = concerned[group.ARN] || l.Concerns(entry, group, a)
			}
		}
	}
	arns := slices.Sorted(maps.Keys(lo.PickByValues(concerned, []bool{true})))
	healths, errs := make([]map[model.Target]model.Health, len(arns)), make([]error, len(arns))
	l.Clock.Each(len(arns), parallelGroups, func(i int) { healths[i], errs[i] = l.Cloud.Health(ctx, arns[i]) })
	l.Health = map[string]map[model.Target]model.Health{}
	for i, arn := range arns {
		if errs[i] == nil || call.Is(errs[i], call.NotFound) {
			l.Health[arn] = healths[i]
		} else {
			l.failure = cmp.Or(l.failure, errs[i])
		}
	}
}

// uncatalogued returns the enabled resources that the catalog lacks, as after the table was emptied. Any of them may have the instance.
func (l *hookLook) uncatalogued(ctx context.Context) (arns []string, err error) {
	tagged, err := l.Cloud.Discover(ctx)
	for _, resource := range tagged {
		if _, known := l.Catalog.Find(resource.ARN); known || !tags.Enabled(resource.Tags) || model.ParseARN(resource.ARN).Type == model.UnknownARN {
			continue
		}
		// The Tagging API goes on listing what has been deleted.
		switch live, readErr := l.Cloud.Tags(ctx, resource.ARN); {
		case readErr == nil && tags.Enabled(live):
			arns = append(arns, resource.ARN)
		case !call.Is(readErr, call.NotFound):
			err = errors.Join(err, readErr)
		}
	}
	return arns, err
}

// actionResult is what became of one action.
type actionResult struct {
	action    model.LifecycleAction
	completed []string
	ended     bool
	err       error
}

// act completes the action's hooks or sends their heartbeats. An action that no hook of ours holds any more has ended too.
func (l *hookLook) act(ctx context.Context, a model.LifecycleAction, v plan.HookVerdict) actionResult {
	hooks, result, now := l.HooksOf(a), actionResult{action: a}, l.Clock.Now()
	completes, send := v.Awaited == "", l.Cloud.Continue
	if !completes {
		if send = l.Cloud.Heartbeat; !v.Heartbeats || now.Sub(a.HeartbeatAt) < plan.HeartbeatEvery(hooks) {
			return result
		}
	}
	anyActive := false
	for _, hook := range hooks {
		active := true
		err := l.unlessDryRun(func() (err error) { active, err = send(ctx, a, hook.Name); return err })
		if result.err, anyActive = cmp.Or(result.err, err), anyActive || active; active && completes {
			result.completed = append(result.completed, hook.Name)
		}
	}
	if result.err == nil && anyActive {
		result.action.HeartbeatAt = now
	}
	result.ended = result.err == nil && lo.Ternary(anyActive, completes, !plan.MayNotHaveBegun(a, now))
	return result
}
