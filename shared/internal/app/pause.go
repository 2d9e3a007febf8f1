package app

import (
	"cmp"
	"context"
	"fmt"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/reconcile"
	"github.com/elbsync/elbsync/shared/internal/sweep"
)

// pause keeps the start of a pause that is under way, so that pausing again does not put the alarm off.
func (inv *invocation) pause(ctx context.Context, reason string) (api.Report, error) {
	pause, err := inv.Store.Pause(ctx, inv.begun)
	if err != nil {
		return api.Report{}, fmt.Errorf("elbsync was not paused: %w", err)
	}
	if !pause.Active {
		pause.Active, pause.Since = true, inv.Clock.Now()
	}
	pause.Reason = cmp.Or(reason, pause.Reason)
	if err := inv.Store.SavePause(ctx, pause); err != nil {
		return api.Report{}, fmt.Errorf("elbsync may not be paused: %w", err)
	}
	inv.Log.Warn(api.LogPause, "cause", pause.Reason)
	return inv.report(nil)
}

// resume catches up even if there is no pause, so that a resume which failed halfway can be sent again.
func (inv *invocation) resume(ctx context.Context, reason string) (api.Report, error) {
	pause, err := inv.Store.Pause(ctx, inv.begun)
	if err == nil && pause.Active {
		err = inv.Store.SavePause(ctx, plan.Resume(pause, inv.Clock.Now()))
	}
	if err != nil {
		return api.Report{}, fmt.Errorf("elbsync may still be paused: %w", err)
	}
	if pause.Active {
		inv.Log.Info(api.LogResume, "cause", reason)
	}
	var report api.Report
	found, err := sweep.Find(ctx, inv.Reconciler)
	if err == nil {
		report, err = inv.report([]reconcile.Outcome{found.CatchUp(ctx)})
	}
	if err != nil {
		return report, fmt.Errorf("elbsync is not paused, but some resources may wait for a sweep unless you resume again: %w", err)
	}
	return report, nil
}

// withPause makes the report partial if it cannot tell.
func (inv *invocation) withPause(ctx context.Context, report api.Report) api.Report {
	pause, err := inv.Store.Pause(ctx, inv.begun)
	if err != nil {
		report.Partial = true
		report.Problems = append(report.Problems, api.Finding{Resource: "pause", Reason: api.Unreachable, Message: err.Error()})
	}
	if pause.Active {
		report.Pause = &api.Pause{Since: pause.Since, Reason: pause.Reason}
	}
	return report
}
