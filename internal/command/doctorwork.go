package command

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

// missedSweeps is how many intervals may pass before the sweep counts as dead.
const missedSweeps = 3

// sampleSize is how many resources doctor plans by itself, for an operator who may not have the sweep do it.
const sampleSize = 5 * chunkSize

// checkStored judges by the traces that the functions leave in the table.
func (c *cli) checkStored(ctx context.Context) []check {
	stored, err := c.stack.Ask(ctx, stack.Reconcile, api.Request{Status: true})
	if err != nil {
		return []check{{Name: "sweep", Result: gradeFailed, Message: "cannot tell: " + err.Error()}}
	}
	problems := check{Name: "problems", Result: gradeOK, Message: "none in " + count(len(stored.Resources), "resource")}
	var troubled []string
	for _, r := range stored.Resources {
		if len(r.Problems) > 0 {
			troubled = append(troubled, r.Name)
		}
	}
	if stored.Partial {
		problems.Result, problems.Message = gradeFailed, cannotTell(stored)
	}
	if len(troubled) > 0 {
		problems.Result, problems.Message, problems.Fix = gradeWarning, "standing in "+some(troubled, ", "), "elbsync status --stored lists them"
	}
	checks := []check{c.checkSweep(*cmp.Or(stored.Sweep, &api.Sweep{})), c.checkPasses(stored), problems}
	if stored.Pause != nil {
		checks = append(checks, check{"pause", gradeFailed, pausedSince(stored.Pause) + ", so it keeps nothing in step", "elbsync resume"})
	}
	return checks
}

func (c *cli) checkSweep(sweep api.Sweep) check {
	const name, fix = "sweep", "see that the stack's schedule rule is enabled, and read the sweep function's log"
	every := roughly(time.Duration(sweep.IntervalSeconds) * time.Second)
	switch {
	case c.sweepIsLate(sweep):
		return check{name, gradeFailed, "last ran " + c.ago(sweep.LastRun) + ", but is due every " + every, fix}
	case !sweep.LastRun.IsZero():
		return check{Name: name, Result: gradeOK, Message: "ran " + c.ago(sweep.LastRun)}
	case c.sweepIsLate(api.Sweep{LastRun: c.stack.CreatedAt, IntervalSeconds: sweep.IntervalSeconds}):
		return check{name, gradeFailed, "has never run", fix}
	default:
		return check{name, gradeWarning, "has not run yet in this new stack", "look again in " + every}
	}
}

func (c *cli) sweepIsLate(sweep api.Sweep) bool {
	return !sweep.LastRun.IsZero() && c.now().Sub(sweep.LastRun) > missedSweeps*time.Duration(sweep.IntervalSeconds)*time.Second
}

// checkPasses fails when the passes that the sweep queues do not get done, whatever the cause.
func (c *cli) checkPasses(stored api.Report) check {
	const name = "passes"
	var overdue []string
	for _, r := range stored.Resources {
		switch {
		case r.Overdue && r.CheckedAt.IsZero():
			overdue = append(overdue, because(r.Name, "never checked"))
		case r.Overdue:
			overdue = append(overdue, because(r.Name, "last checked "+c.ago(r.CheckedAt)))
		}
	}
	switch {
	case stored.Pause != nil:
		return check{name, gradeWarning, "none runs during a pause", "look again after elbsync resume"}
	case len(overdue) > 0:
		return check{name, gradeFailed, "overdue for " + some(overdue, ", "),
			"see that the reconcile function's event source mapping is enabled, and read its log"}
	case stored.Partial:
		return check{Name: name, Result: gradeFailed, Message: cannotTell(stored)}
	case c.stack.Older():
		return check{Name: name, Result: gradeWarning, Message: "cannot tell: older functions may not say which are overdue"}
	}
	return check{Name: name, Result: gradeOK, Message: "none is overdue"}
}

// checkLive has the sweep plan the resources, which shows that AWS can be read now, and finds the warnings.
func (c *cli) checkLive(ctx context.Context) []check {
	const name, fix = "reads", "see that the functions may call ELB, EC2 and the Tagging API, and can reach them"
	report, storedOnly, err := c.stack.Survey(ctx)
	left := notReached(report)
	if err == nil && storedOnly {
		var sample api.Report
		sample, err = c.askAbout(ctx, lo.Slice(left, 0, sampleSize), api.Request{DryRun: true, KeepGrace: true})
		merge(&report, sample)
		left = lo.Drop(left, sampleSize)
	}
	if err != nil {
		return []check{{name, gradeFailed, "cannot tell: " + err.Error(), fix}}
	}
	reads := check{Name: name, Result: gradeOK, Message: "a dry run read all that it needed"}
	switch {
	case report.Partial:
		reads = check{Name: name, Result: gradeFailed, Message: whyPartial(report)}
	case len(left) > 0:
		reads.Message += ", but did not cover all of " + count(len(left), "resource") + "; elbsync plan does"
	}
	if storedOnly && reads.Result == gradeOK {
		reads.Result, reads.Message = gradeWarning, reads.Message+"; "+onlyStored
	}
	hooks, others := lo.FilterReject(report.Warnings, func(w api.Finding, _ int) bool { return w.Reason == api.HookTimeoutTooShort })
	disabled := filter(report.Problems, func(p api.Finding) bool { return p.Reason == api.AddOnDisabled })
	checks := slices.Concat([]check{reads}, warnAbout("tags", others, "elbsync plan lists the warnings"))
	if len(others) == 0 && !report.Partial {
		checks = append(checks, check{Name: "tags", Result: gradeOK, Message: "no warnings"})
	}
	return slices.Concat(checks, warnAbout("hooks", hooks, "aws autoscaling put-lifecycle-hook with a longer --heartbeat-timeout"),
		warnAbout("add-ons", disabled, "set the context key and deploy again, or remove the tag"))
}

// warnAbout returns one check for all the findings, or none if there are none.
func warnAbout(name string, findings []api.Finding, fix string) []check {
	if len(findings) == 0 {
		return nil
	}
	return []check{{name, gradeWarning, some(lo.Map(findings, func(f api.Finding, _ int) string { return describeWarning(f) }), ". "), fix}}
}
