package reconcile

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// This file is what a pass over targets has to do with Auto Scaling.

// readLifecycles returns the fleet with the states of those instances that Auto Scaling has a say in.
func (r *run) readLifecycles(ctx context.Context, fleet model.Fleet, ids []string) (model.Fleet, error) {
	ids = lo.Filter(ids, func(id string, _ int) bool { return plan.InAutoScaling(fleet.Instances[id]) })
	read, err := r.Cloud.Lifecycles(ctx, ids)
	fleet.Lifecycles, fleet.ReadAt = lo.Assign(fleet.Lifecycles, read), r.Clock.Now()
	return fleet, err
}

// asksAbout tells whether the instance's state has to be read. A pass that trusts the ledger asks only about the instances
// that it might register, and only a full pass asks about an excluded one that no event names, since a warm pool can be large.
func (t *targetSync) asksAbout(fleet model.Fleet, id string, scope plan.Scope) bool {
	if len(fleet.Exclusions.Of(id, api.NotInService)) > 0 {
		return t.op.Declaration != nil || slices.Contains(t.op.Instances, id) || !plan.KeptOutOfService(fleet, id)
	}
	mightRegister := lo.SomeBy(t.groups, func(g *plan.TargetPlan) bool {
		rows := lo.Filter(t.ledger.rows[id], func(row model.Row, _ int) bool { return row.GroupARN == g.Group.ARN })
		present := len(rows) > 0 && lo.EveryBy(rows, func(row model.Row) bool { return row.State == model.Present })
		return !present && g.Group.Members.Selector.Matches(fleet.Instances[id].Tags)
	})
	return plan.InAutoScaling(fleet.Instances[id]) && (scope.TargetHealth || mightRegister)
}

// followAutoScaling returns the fleet with its exclusions brought up to date.
// If Auto Scaling cannot be read, the stored exclusions stand and the pass goes on.
func (t *targetSync) followAutoScaling(ctx context.Context, fleet model.Fleet, scope plan.Scope) (model.Fleet, error) {
	fleet.Lifecycles = t.fleet.Lifecycles
	var ids []string
	for id := range fleet.Instances {
		if t.Settings.AutoScaling && !lo.HasKey(fleet.Lifecycles, id) && t.asksAbout(fleet, id, scope) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	if len(ids) > 0 && t.autoScalingErr == nil {
		fleet, t.autoScalingErr = t.readLifecycles(ctx, fleet, ids)
	}
	if t.autoScalingErr != nil && slices.ContainsFunc(slices.Collect(maps.Values(fleet.Instances)), plan.InAutoScaling) {
		t.report(plan.AutoScalingKey, unanswered(t.Resource, "membership goes on from EC2 alone", t.autoScalingErr))
		t.ReadFailed = true
	}
	if len(ids) == 0 {
		return fleet, nil
	}
	change := plan.FollowAutoScaling(fleet, ids, nil)
	if err := t.unlessDryRun(func() error { return t.Store.ChangeExclusions(ctx, change) }); err != nil {
		return fleet, err
	}
	fleet.Exclusions = fleet.Exclusions.With(change)
	actions, err := t.watchOver(ctx, fleet, ids, nil)
	t.state.LifecycleActions = append(t.state.LifecycleActions, actions...)
	t.report(plan.AutoScalingKey, plan.ActionProblems(actions, t.state.Pause, fleet.ReadAt)...)
	return fleet, err
}

// watchOver arranges for what no event will bring about: a second look at doubtful exclusions,
// and the completion of hooks. It returns the instances' lifecycle actions.
func (p *pass) watchOver(ctx context.Context, fleet model.Fleet, ids []string, events []model.InstanceEvent) ([]model.LifecycleAction, error) {
	if doubted, after := plan.SecondLook(fleet, ids); len(doubted) > 0 {
		p.followUps = append(p.followUps, p.errand(p.Settings.BalancersQueue, api.Request{Instances: doubted}, after))
	}
	seen := plan.Waits(fleet, ids, events)
	if len(seen) == 0 {
		return nil, nil
	}
	stored, err := p.Store.LifecycleActions(ctx)
	if err != nil {
		return nil, err
	}
	actions, added := plan.MergeActions(stored.Actions, seen, fleet.ReadAt)
	if len(actions) == 0 {
		return nil, nil
	}
	p.followUps = append(p.followUps, p.errand(p.Settings.UrgentQueue, api.Request{LifecycleActions: true}, 0))
	return actions, p.unlessDryRun(func() error { return p.Store.SaveLifecycleActions(ctx, added, nil) })
}
