package command

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

func emptyReport(dryRun bool) api.Report {
	return api.Report{DryRun: dryRun, Changes: []api.Change{}, Skipped: []api.Finding{}, Problems: []api.Finding{}}
}

func merge(whole *api.Report, part api.Report) {
	switch {
	case len(whole.Changes) == 0:
		whole.DryRun = part.DryRun
	case part.DryRun && !whole.DryRun:
		markUnmade(&part)
	case whole.DryRun && !part.DryRun:
		markUnmade(whole)
	}
	whole.Changes = appendNew(whole.Changes, part.Changes...)
	whole.Skipped = appendNew(whole.Skipped, part.Skipped...)
	whole.Problems = appendNew(whole.Problems, part.Problems...)
	whole.Warnings = appendNew(whole.Warnings, part.Warnings...)
	whole.Pause, whole.Names = cmp.Or(part.Pause, whole.Pause), lo.Assign(whole.Names, part.Names)
	whole.Partial = whole.Partial || part.Partial
	for _, r := range part.Resources {
		if !slices.Contains(arnsOf(whole.Resources), r.ARN) {
			whole.Resources = append(whole.Resources, r)
		}
	}
}

// markUnmade keeps changes that observe or a pause held back from reading as made, beside those that were.
func markUnmade(report *api.Report) {
	reason := lo.Ternary(report.Pause == nil, api.Observed, api.Paused)
	for _, change := range report.Changes {
		report.Skipped = append(report.Skipped,
			api.Finding{Resource: change.Resource, Reason: reason, Message: "would " + change.Action + ": " + change.Detail})
	}
	report.DryRun, report.Changes = false, []api.Change{}
}
