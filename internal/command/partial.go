package command

import (
	"github.com/elbsync/elbsync/shared/api"
)

// whyPartial says which read failed, or what a summary leaves out.
func whyPartial(report api.Report) string {
	if problem, found := lastingCause(report); found {
		return problem.Message
	}
	if problem, found := findingWith(report.Problems, api.Unreachable); found {
		return problem.Message
	}
	if wait, found := findingWith(report.Skipped, api.Waiting); found {
		return wait.Message
	}
	return "a read failed"
}

// doubtOf is whyPartial, or "" for a whole report.
func doubtOf(report api.Report) string {
	if !report.Partial {
		return ""
	}
	return whyPartial(report)
}

// lastingCause returns what keeps a partial report from being whole, if asking again will not help.
func lastingCause(report api.Report) (api.Finding, bool) {
	problem, found := findingWith(report.Problems, api.AccessDenied, api.UnreadableItem, api.ReportTooLarge)
	return problem, found && report.Partial
}

// isSummary tells whether the report, or a part of it, was too large to arrive whole.
func isSummary(report api.Report) bool {
	_, found := findingWith(report.Problems, api.ReportTooLarge)
	return found
}

// cannotTell is what a wait still awaits after a look whose report is partial.
func cannotTell(report api.Report) string { return "cannot tell: " + whyPartial(report) }

// showCaveats goes to standard error, so that it is seen with --json and beside a redirected result too.
func (c *cli) showCaveats(report api.Report) {
	for _, warning := range report.Warnings {
		c.screen.Note("warning: " + describeWarning(warning))
	}
	if report.Partial {
		c.screen.Note("This answer is partial: " + whyPartial(report))
	}
}

func describeWarning(warning api.Finding) string {
	if warning.Reason == api.MistypedInstanceTag || warning.Reason == api.AddOnDisabled {
		return shortName(warning.Resource) + ": " + warning.Message
	}
	return warning.Message
}
