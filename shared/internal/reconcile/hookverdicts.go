package reconcile

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// This file is what a look at the lifecycle hooks reads in order to judge them.

// judge reads what the verdicts need. After a failed read, and during a pause, nothing is completed, and every hook gets heartbeats.
func (l *hookLook) judge(ctx context.Context, actions []model.LifecycleAction) []plan.HookVerdict {
	if len(actions) == 0 {
		return nil
	}
	if l.failure == nil {
		l.failure = l.readMembership(ctx, actions)
	}
	if l.failure == nil {
		l.Pause, l.failure = l.readPause(ctx)
	}
	if l.failure != nil || l.Pause.Active {
		return slices.Repeat([]plan.HookVerdict{{Awaited: cmp.Or(l.failure, call.ErrPaused).Error(), Heartbeats: true}}, len(actions))
	}
	l.readHealth(ctx, actions)
	verdicts := lo.Map(actions, func(a model.LifecycleAction, _ int) plan.HookVerdict { return l.Judge(a) })
	if !slices.ContainsFunc(verdicts, func(v plan.HookVerdict) bool { return v.Awaited == "" }) {
		return verdicts
	}
	unknown, err := l.notUpToDate(ctx)
	if l.failure = cmp.Or(l.failure, err); err != nil || len(unknown) > 0 {
		why := "no pass has stored " + lo.FirstOr(unknown, "every resource") + " as it is now, and it may have the instance"
		for i, v := range verdicts {
			if v.Awaited == "" {
				verdicts[i] = plan.HookVerdict{Awaited: why, Heartbeats: true, Behind: unknown}
			}
		}
	}
	return verdicts
}

// notUpToDate returns the enabled resources that the catalog lacks, or may have as they were before a pause.
func (l *hookLook) notUpToDate(ctx context.Context) ([]string, error) {
	arns, err := l.uncatalogued(ctx, l.Catalog)
	if err != nil || !plan.CatchingUp(l.Pause, l.Clock.Now()) {
		return arns, err
	}
	records, err := l.Store.Records(ctx)
	return append(arns, lo.FilterMap(records, func(record model.Record, _ int) (string, bool) {
		return record.ARN(), plan.PredatesPause(record, l.Pause)
	})...), err
}

// readMembership reads the ledger before the deregistrations, so that a target which leaves meanwhile is in one or the other.
func (l *hookLook) readMembership(ctx context.Context, actions []model.LifecycleAction) error {
	ids := instancesIn(actions)
	var fleet model.Fleet
	err := clock.All(l.Clock,
		func() (err error) { l.InLedgerOf, err = l.Store.ResourcesWithRows(ctx, ids); return err },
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
	if l.Ledgers, err = l.Store.LedgersOf(ctx, instances); err != nil {
		return err
	}
	l.Deregistrations, err = l.Store.Deregistrations(ctx)
	return err
}

// readHealth leaves out a group that cannot be read, so that only its own instances wait for it. A deleted group has no targets.
func (l *hookLook) readHealth(ctx context.Context, actions []model.LifecycleAction) {
	arns := slices.Compact(slices.Sorted(slices.Values(lo.FlatMap(actions, func(a model.LifecycleAction, _ int) []string { return l.GroupsOf(a) }))))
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
