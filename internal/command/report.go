package command

import (
	"strings"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/shared/api"
)

func (c *cli) showReport(report api.Report) {
	defer c.showCaveats(report)
	c.showPause(report.Pause)
	if c.json {
		c.screen.JSON(report)
		return
	}
	c.showEntries(report)
	total := count(len(report.Changes), "change")
	switch {
	case isSummary(report) && report.DryRun:
		total = "At least " + total + " planned, none made."
	case isSummary(report):
		total = "At least " + total + " made."
	case len(report.Changes) == 0 && report.Partial:
		total = "No changes in what could be read."
	case len(report.Changes) == 0:
		total = "No changes."
	case report.DryRun:
		total += " planned, none made."
	default:
		total += " made."
	}
	if len(report.Changes)+len(report.Skipped)+len(report.Problems) > 0 {
		c.screen.Line()
	}
	c.screen.Line(screen.Bold.Of(total))
}

// showEntries prints the changes as a diff, then what was skipped, then the problems.
func (c *cli) showEntries(report api.Report) {
	c.showChanges(report.Changes)
	var skipped screen.Table
	for _, f := range report.Skipped {
		skipped.Row(screen.Dim.Of("skipped"), screen.Plain.Of(shortName(f.Resource)), screen.Warn.Of(string(f.Reason)), screen.Plain.Of(f.Message))
	}
	c.screen.Table(skipped)
	c.showProblems(report.Problems)
}

// showChanges keeps the order of the changes, which is the order in which they are made.
func (c *cli) showChanges(changes []api.Change) {
	var table screen.Table
	for _, change := range changes {
		table.Row(diffMark(change.Action), screen.Plain.Of(shortName(change.Resource)), screen.Plain.Of(change.Detail))
	}
	c.screen.Table(table)
}

func diffMark(action string) screen.Span {
	switch {
	case strings.HasPrefix(action, "Create"), strings.HasPrefix(action, "Register"), action == "AddListenerCertificates", action == "AssociateWebACL":
		return screen.Good.Of("+ " + action)
	case strings.HasPrefix(action, "Delete"), strings.HasPrefix(action, "Deregister"), action == "RemoveListenerCertificates", action == "DisassociateWebACL":
		return screen.Bad.Of("- " + action)
	default:
		return screen.Warn.Of("~ " + action)
	}
}

func (c *cli) showProblems(problems []api.Finding) {
	var table screen.Table
	for _, p := range problems {
		table.Row(screen.Bad.Of("! "+string(p.Reason)), screen.Plain.Of(shortName(p.Resource)), screen.Plain.Of(p.Message))
	}
	c.screen.Table(table)
}
