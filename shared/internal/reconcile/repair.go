package reconcile

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// repair tells whether the events are dealt with, so that no full pass is needed.
func (p *pass) repair(ctx context.Context) (enough bool) {
	steps := plan.Repair(p.state)
	if len(steps) == 0 {
		return false
	}
	p.execute(ctx, steps)
	if p.catalogIsBehind {
		return false
	}
	p.expectEvents()
	if err := p.concludeRepair(ctx); err != nil {
		p.abort(p.Resource, err)
	}
	return true
}

// repairTargets undoes what somebody did to the targets of some groups. It goes by the catalog, as the instance flow does.
func (p *pass) repairTargets(ctx context.Context, repair plan.SyncTargets) error {
	t := &targetSync{pass: p, op: repair}
	if err := t.readAndPlan(ctx, repair.Scope); err != nil {
		return err
	}
	current, err := t.catalogIsCurrent(ctx)
	if err != nil {
		return err
	}
	if p.catalogIsBehind = !current; p.catalogIsBehind {
		// The full pass follows at once. If it fails after storing the entry, these events would lead only to a repair again.
		p.followUps = append(p.followUps, Outcome{Resource: p.Resource, Progress: plan.Progress{RequeueAfter: plan.Soon}})
		return nil
	}
	return t.carryOut(ctx)
}

// concludeRepair stores what was repaired, so that a change which is undone again and again is noticed.
func (p *pass) concludeRepair(ctx context.Context) error {
	if len(p.Changes)+len(p.Problems) == 0 {
		return nil
	}
	p.state.Now = p.Clock.Now()
	p.state.Record.Status = plan.ReviewRepairs(p.state, &p.Progress)
	p.leaveUnchecked(plan.AllSteps) // Only a full pass can tell that a problem has ended.
	return p.publishProblems(ctx)
}

// catalogIsCurrent reads the tags before anything is written. People switch a resource off and then edit
// its targets by hand, and the second event can overtake the first.
func (t *targetSync) catalogIsCurrent(ctx context.Context) (bool, error) {
	entry := t.state.Record.Entry
	if slices.ContainsFunc(t.groups, func(g *plan.TargetPlan) bool { return g.GroupMissing }) {
		return false, nil
	}
	if !slices.ContainsFunc(t.groups, (*plan.TargetPlan).RestsOnEntry) {
		return true, nil
	}
	owned := lo.FilterMap(t.groups, func(g *plan.TargetPlan, _ int) (string, bool) { return g.Group.ARN, entry.OwnsGroups() })
	var groupTags map[string]map[string]string
	resourceTags, err := t.Cloud.Tags(ctx, t.Resource)
	if err == nil {
		groupTags, err = t.Cloud.TagsOf(ctx, owned)
	}
	if call.Is(err, call.NotFound) {
		return false, nil
	}
	t.state.Tags = resourceTags
	return plan.CatalogIsCurrent(entry, resourceTags, groupTags), err
}
