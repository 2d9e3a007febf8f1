package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

const (
	// hooksLease lets one look run at a time, so that a large scale-in leaves the urgent queue's other containers free.
	hooksLease = "lifecycle-actions"
	// parallelActions is how many instances' hooks get a heartbeat, or are completed, at once. A look does that for at most actionsPerLook.
	parallelActions, actionsPerLook = 8, 200
	// behindTooLong is how many looks must find targets that should have been registered or deregistered, before a pass is asked for.
	behindTooLong = 2
)

// hookLook is one look at all the instances that wait in hooks of ours. One message keeps
// coming back for them all, so that a large scale-in costs one read of each group for each look.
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
	// A message can come back, but a person cannot. If the lease fails in another way, a second look at once does no harm.
	queued := r.options.Cause == model.Queued
	leaseErr := lo.Ternary(queued, l.acquireLease, l.awaitLease)(ctx, hooksLease)
	defer l.releaseLease()
	stored, err := r.Store.LifecycleActions(ctx)
	l.Mode, l.Actions = r.Settings.Mode, lo.Filter(stored.Actions, func(a model.LifecycleAction, _ int) bool { return a.EndedAt.IsZero() })
	if err == nil && (len(l.Actions) == 0 || queued && stored.FollowedSince.After(newest.Time)) {
		return
	}
	if err == nil && queued && newest.Time.After(stored.FollowedSince) {
		err = l.unlessDryRun(func() error { return r.Store.SaveFollower(ctx, newest.Time) })
	}
	left, after := l.Actions, plan.Soon
	if err == nil && !errors.Is(leaseErr, errBusy) {
		left, err = l.look(ctx)
		after = l.NextLook(left)
	}
	if err != nil {
		l.abort("lifecycle actions", err)
	} else if len(left) > 0 {
		l.comeBack(left, after)
	}
}

// comeBack has the message come back. Its successor is sent with no delay, which would count towards the queue's age.
func (l *hookLook) comeBack(left []model.LifecycleAction, after time.Duration) {
	for _, a := range left {
		l.Waits = append(l.Waits, plan.NewProblem(a.Instance, api.Waiting, a.State, "it is in %s: %s", a.State, cmp.Or(a.Awaited.Message, "another look is under way")))
	}
	if again := l.errand(l.Settings.UrgentQueue, api.Request{LifecycleActions: true}, 0); again.RequeueAfter > 0 {
		l.Errand, l.RequeueAfter = again.Errand, after
	}
}

// look returns the actions that are left, and the errors of the table. If the states cannot be read, every action gets heartbeats.
func (l *hookLook) look(ctx context.Context) (left []model.LifecycleAction, err error) {
	shown, over := l.Actions, []model.LifecycleAction(nil)
	l.Fleet.Lifecycles, l.failure = l.Cloud.Lifecycles(ctx, instancesIn(l.Actions))
	if l.Fleet.ReadAt = l.Clock.Now(); l.failure == nil {
		shown, left, over = l.Sort()
	}
	for i := range left {
		left[i].Awaited = awaiting("Auto Scaling does not show that yet")
	}
	waiting, ended, others := l.settle(ctx, shown)
	left = append(left, waiting...)
	return left, l.unlessDryRun(func() error {
		return l.Store.SaveLifecycleActions(ctx, slices.Concat(ended, left), append(over, others...))
	})
}

func instancesIn(actions []model.LifecycleAction) []string {
	return lo.Uniq(lo.Map(actions, func(a model.LifecycleAction, _ int) string { return a.Instance }))
}

func awaiting(what string) api.Finding { return api.Finding{Reason: api.Waiting, Message: what} }

// settle completes the hooks that have nothing to wait for, and keeps the rest alive. No hook of ours holds the others.
func (l *hookLook) settle(ctx context.Context, shown []model.LifecycleAction) (waiting, ended, others []model.LifecycleAction) {
	hooks, hookErrs := map[string][]model.Hook{}, map[string]error{}
	for _, group := range lo.Uniq(lo.Map(shown, func(a model.LifecycleAction, _ int) string { return a.Group })) {
		hooks[group], hookErrs[group] = l.Cloud.OurHooks(ctx, group)
	}
	for i, a := range shown {
		shown[i].Hooks = lo.Ternary(hookErrs[a.Group] == nil, hooks[a.Group], a.Hooks)
	}
	ours, others := lo.FilterReject(shown, func(a model.LifecycleAction, _ int) bool { return len(plan.HooksOf(a)) > 0 || hookErrs[a.Group] != nil })
	slices.SortStableFunc(ours, func(a, b model.LifecycleAction) int { return a.HeartbeatAt.Compare(b.HeartbeatAt) })
	turns := lo.Map(l.judge(ctx, ours), func(v plan.HookVerdict, i int) *actionTurn {
		return &actionTurn{action: ours[i], verdict: v, err: lo.Ternary(len(plan.HooksOf(ours[i])) == 0, hookErrs[ours[i].Group], nil)}
	})
	due := lo.Filter(turns, func(t *actionTurn, _ int) bool { return l.NeedsCall(t.action, t.verdict) })
	l.Clock.Each(min(len(due), actionsPerLook), parallelActions, func(i int) { l.act(ctx, due[i]) })
	for _, t := range turns {
		for _, hook := range t.completed {
			change := api.Change{Action: "CompleteLifecycleAction", Resource: t.action.Instance, Detail: "CONTINUE " + hook + " of " + t.action.Group}
			l.changedBecause(plan.AutoScalingKey, change, plan.Why{Cause: "no group has anything left to wait for"}, t.action.Instance)
		}
		if t.action.EndedAt.IsZero() {
			waiting = append(waiting, l.stillWaiting(t))
		} else {
			ended = append(ended, t.action)
		}
	}
	return waiting, ended, others
}

// stillWaiting notes what the action waits for. If its targets stay as they were, as after a lost event, it asks
// once for a pass. Asking again would make a line of messages that trips Lambda's loop detection.
func (l *hookLook) stillWaiting(t *actionTurn) model.LifecycleAction {
	a := t.action
	a.Awaited = awaiting(cmp.Or(t.verdict.Awaited, "its hook is about to be completed"))
	if err := cmp.Or(t.err, l.failure); err != nil {
		a.Awaited, l.Setbacks = unanswered("", "its hook cannot be completed", err).Finding, append(l.Setbacks, err)
	} else if plan.Overdue(a, l.Pause, l.Fleet.ReadAt) { // It may belong to no resource that could report it.
		l.Setbacks = append(l.Setbacks, fmt.Errorf("%s is still in %s: %s", a.Instance, a.State, a.Awaited.Message))
	}
	if len(t.verdict.Behind) > 0 {
		if a.Behind++; a.Behind == behindTooLong {
			l.askForPasses(t.verdict.Behind)
		}
	}
	return a
}

func (l *hookLook) askForPasses(resources []string) {
	for _, arn := range resources {
		l.followUps = append(l.followUps, Outcome{Resource: arn, Planned: l.Planned, Progress: plan.Progress{RequeueAfter: plan.Soon}})
	}
}

// actionTurn is one action in one look.
type actionTurn struct {
	action    model.LifecycleAction
	verdict   plan.HookVerdict
	completed []string
	err       error
}

// act completes the action's hooks or sends their heartbeats. An action that no hook of ours holds any more has ended too.
func (l *hookLook) act(ctx context.Context, t *actionTurn) {
	completes, now := t.verdict.Awaited == "", l.Clock.Now()
	send := lo.Ternary(completes, l.Cloud.Continue, l.Cloud.Heartbeat)
	var holding []string
	for _, hook := range plan.HooksOf(t.action) {
		active := true
		err := l.unlessDryRun(func() (err error) { active, err = send(ctx, t.action, hook.Name); return err })
		if t.err = cmp.Or(t.err, err); active {
			holding = append(holding, hook.Name)
		}
	}
	if completes {
		t.completed = holding
	}
	if completes && !call.Is(t.err, call.Denied) { // Any other answer may follow an attempt whose reply was lost.
		t.action.TriedAt = now
	}
	switch {
	case t.err != nil, len(holding) == 0 && plan.MayNotHaveBegun(t.action, now):
	case completes, len(holding) == 0:
		t.action.EndedAt = now
	default:
		t.action.HeartbeatAt = now
	}
}
