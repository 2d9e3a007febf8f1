package app

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/payload"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/reconcile"
	"github.com/elbsync/elbsync/shared/internal/sweep"
	"github.com/elbsync/elbsync/shared/settings"
)

// Sweep queues the resources that are due for a check. It also answers every replay that
// writes nothing, for operators who may invoke only a function that cannot write to ELB.
func (a *App) Sweep(ctx context.Context, data []byte) ([]byte, error) {
	parsed, err := payload.Parse(data, a.Home)
	if err != nil {
		return nil, err
	}
	first := lo.FirstOrEmpty(parsed.Replay)
	aboutAll := len(parsed.Replay) == 1 && namesNothing(first) && first.Pause == nil
	if aboutAll && first.Force || !aboutAll && !first.DryRun {
		return nil, fmt.Errorf(`sweep takes only {} and payloads with "dryRun", "status" or "explain"; `+
			"send this payload to the reconcile function (the stack's output %s)", settings.OutputReconcileFunction)
	}
	ctx, inv := a.begin(ctx, settings.Sweep)
	defer inv.end()
	return inv.reply(ctx, lo.Ternary(aboutAll, inv.handleSweep, inv.handleReplay), parsed.Replay)
}

// handleSweep takes a request that names nothing, and so is about every tagged resource.
func (inv *invocation) handleSweep(ctx context.Context, requests []model.Request) (api.Report, error) {
	inv.withoutMetrics = requests[0].DryRun
	found, err := sweep.Find(ctx, inv.Reconciler)
	switch {
	case err != nil:
		return api.Report{}, err
	case requests[0].Status:
		report, err := inv.report([]reconcile.Outcome{found.Uncatalogued()})
		return inv.withResources(report, found.Stored), err
	case requests[0].DryRun:
		return inv.report(found.Preview(ctx, inv.Invocation))
	}
	outcome := found.Queue(ctx)
	report, err := inv.report([]reconcile.Outcome{outcome})
	report.Problems = append(report.Problems, found.StandingProblems()...)
	inv.metrics.add(settings.MetricStandingProblems, float64(len(report.Problems)))
	inv.metrics.add(settings.MetricPausedSeconds, lo.Ternary(found.Pause.Active, inv.Clock.Now().Sub(found.Pause.Since).Seconds(), 0))
	if err == nil {
		inv.metrics.add(settings.MetricSweeps, 1)
		inv.Log.Info("sweep", "queued", len(outcome.Changes), "known", len(outcome.Changes)+len(outcome.Skipped))
	}
	return report, err
}
