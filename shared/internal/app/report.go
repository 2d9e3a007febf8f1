package app

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/reconcile"
	"github.com/elbsync/elbsync/shared/internal/sweep"
)

// report merges the outcomes, and fails if any of them has an error. In JSON its three lists are never null.
func (inv *invocation) report(outcomes []reconcile.Outcome) (api.Report, error) {
	report := api.Report{Names: map[string]string{}}
	report.DryRun = slices.ContainsFunc(outcomes, func(o reconcile.Outcome) bool { return o.Planned }) &&
		!slices.ContainsFunc(outcomes, func(o reconcile.Outcome) bool { return o.Resource != "" && !o.Planned })
	var causes []string
	for _, outcome := range outcomes {
		for _, change := range outcome.Changes {
			if outcome.Planned && !report.DryRun {
				message := fmt.Sprintf("would %s: %s", change.Action, change.Detail)
				report.Skipped = append(report.Skipped, api.Finding{Resource: change.Resource, Reason: api.Observed, Message: message})
			} else {
				report.Changes = append(report.Changes, change)
			}
		}
		report.Skipped = append(append(report.Skipped, outcome.Skipped...), plan.Findings(outcome.Waits)...)
		report.Problems = append(report.Problems, plan.Findings(outcome.Problems)...)
		report.Partial = report.Partial || outcome.ReadFailed
		report.Warnings = append(report.Warnings, outcome.Warnings...)
		report.Resources = append(report.Resources, outcome.Descriptions...)
		report.Verdicts, report.Granted = append(report.Verdicts, outcome.Verdicts...), append(report.Granted, outcome.Granted...)
		maps.Copy(report.Names, outcome.Names)
		for _, err := range outcome.Errors {
			causes = append(causes, err.Error())
		}
	}
	report.Changes, report.Skipped = lo.Uniq(report.Changes), lo.Uniq(report.Skipped)
	report.Problems, report.Warnings = lo.Uniq(report.Problems), lo.Uniq(report.Warnings)
	return report, inv.failure(report, lo.Uniq(causes))
}

// failure is why the replay could not finish, or nil.
func (inv *invocation) failure(report api.Report, causes []string) error {
	const shown = 3
	if len(causes) == 0 {
		return nil
	}
	message := strings.Join(causes[:min(len(causes), shown)], ". Also ")
	if more := len(causes) - shown; more > 0 {
		message += fmt.Sprintf(". And %d more failures", more)
	}
	if made := len(report.Changes); made > 0 && !report.DryRun {
		message += fmt.Sprintf(". Changes made before that: %d (see the log); replaying again is safe", made)
	}
	inv.Log.Error("replay failed", "cause", message)
	return errors.New(message)
}

// withResources answers a status request that names nothing, from the table alone.
// No pass is overdue during a pause, or while elbsync catches up after one.
func (inv *invocation) withResources(report api.Report, stored sweep.Stored) api.Report {
	report.DryRun = true
	report.Sweep = &api.Sweep{LastRun: stored.State.LastRun, IntervalSeconds: int(inv.Settings.SweepInterval.Seconds())}
	overdue := sweep.Overdue(stored.Records, stored.State, inv.Settings.SweepInterval.Duration, inv.Clock.Now())
	if stored.Pause.Active || inv.Clock.Now().Sub(stored.Pause.ResumedAt) < inv.Settings.SweepInterval.Duration {
		clear(overdue)
	}
	for _, record := range stored.Records {
		resource := plan.Summary(record)
		resource.Overdue, resource.Partial = overdue[record.ARN()], record.Unreadable != nil
		report.Partial = report.Partial || resource.Partial
		report.Resources, report.Problems = append(report.Resources, resource), append(report.Problems, resource.Problems...)
	}
	return report
}
