package app

import (
	"context"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/sweep"
)

// handleReplay does its work before it answers. What has to wait is handed to the queue.
func (inv *invocation) handleReplay(ctx context.Context, requests []model.Request) (api.Report, error) {
	if pause := requests[0].Pause; pause != nil {
		return lo.Ternary(*pause, inv.pause, inv.resume)(ctx, requests[0].Reason)
	}
	if err := inv.accepts(requests); err != nil {
		return api.Report{}, err
	}
	inv.withoutMetrics = requests[0].DryRun
	if len(requests) == 1 && namesNothing(requests[0]) {
		stored, err := sweep.ReadStored(ctx, inv.Reconciler)
		report, _ := inv.report(nil)
		return inv.withResources(report, stored), err
	}
	for i := range requests {
		requests[i].Cause = model.Replayed
	}
	outcomes := inv.measure(inv.Run(ctx, inv.Invocation, requests))
	report, err := inv.report(outcomes)
	if err != nil {
		return report, err
	}
	return report, inv.requeue(ctx, outcomes)
}
