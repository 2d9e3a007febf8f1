package command

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/shared/api"
)

func (c *cli) undrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "undrain INSTANCE...",
		Short:   "Let drained instances back into their groups",
		Example: "  elbsync undrain i-0123456789abcdef0 --wait",
	}
	return c.retagCommand(cmd, "return when they are healthy in every group", func(ctx context.Context, job retag) error {
		if _, err := c.askWhy(ctx, job.instances); err != nil {
			return err
		}
		if err := c.stack.Undrain(ctx, job.instances, false); err != nil {
			return err
		}
		return c.followUndrain(ctx, job)
	})
}

// followUndrain follows the targets of instances whose tag has gone.
func (c *cli) followUndrain(ctx context.Context, job retag) error {
	job.undoes = true
	caughtUp := false
	var unchecked []string
	report, err := c.follow(ctx, job, func(ctx context.Context, pass api.Report) ([]string, error) {
		if err := failedUndrain(job, pass); err != nil || !job.wait {
			return nil, err
		}
		if !caughtUp {
			if doubt := c.catchUp(ctx); doubt != "" {
				return []string{"cannot tell: " + doubt}, nil
			}
			caughtUp = true
		}
		awaited, passedOver, err := c.stillUnhealthy(ctx, job.instances)
		unchecked = passedOver
		return awaited, err
	})
	if err != nil {
		return err
	}
	state := "no longer tagged " + api.TagDrain
	if job.wait {
		state = "healthy in every group"
	}
	if len(unchecked) > 0 {
		state += " that is in use"
		c.screen.Note("nothing forwards to " + some(unchecked, ", ") + ", so ELB checks no health there")
	}
	c.showRetagged(job, report, state)
	return nil
}

// failedUndrain returns an error if the pass could not let the instances back in. A wait rides out what can heal.
func failedUndrain(job retag, pass api.Report) error {
	if problem, denied := findingWith(pass.Problems, api.AccessDenied, api.UnreadableItem); denied {
		return exitProblem.errorf("the tag is gone, but there is the problem %s: %s", problem.Reason, problem.Message)
	}
	if pass.Pause != nil && !job.wait {
		return exitProblem.errorf("the tag is gone, but %s, so nothing is registered until elbsync resume", pausedSince(pass.Pause))
	}
	if pass.Partial && !job.wait {
		return exitProblem.errorf("the tag is gone, but %s; run it again with --wait", whyPartial(pass))
	}
	return nil
}

// stillUnhealthy returns what is still awaited, and the groups in which no health is to be expected.
func (c *cli) stillUnhealthy(ctx context.Context, instances []string) (awaited, unchecked []string, err error) {
	report, err := c.askWhy(ctx, instances)
	if err != nil {
		return nil, nil, err
	}
	if isSummary(report) {
		return nil, nil, exitProblem.errorf("the tag is gone, but %s", cannotTell(report))
	}
	if report.Partial {
		return []string{cannotTell(report)}, nil, nil
	}
	if unchecked, err = c.uncheckedGroups(ctx, placesOf(instances, report.Resources)); err != nil {
		return nil, nil, err
	}
	observed := arnsOf(filter(report.Resources, func(r api.Resource) bool { return r.Mode == api.ModeObserve }))
	var unwanted []string
	for _, id := range instances {
		here := filter(placesOf([]string{id}, report.Resources), func(p place) bool { return p.target.Wanted && removable(p) })
		for _, p := range here {
			if excused := isUnused(p.target) && slices.Contains(unchecked, p.name()); !isHealthy(p.target) && !excused {
				awaited = append(awaited, because(p.describe(), p.target.HealthReason))
			}
		}
		selecting := filter(verdictsOn(id, report), func(v api.Verdict) bool {
			return !slices.Contains(observed, v.Resource) && !unselected(v) && !isTerminated(v)
		})
		for _, v := range selecting {
			if !v.Wanted || !slices.ContainsFunc(here, func(p place) bool { return covers(v, p) }) {
				awaited = append(awaited, because(id+" is not in "+verdictName(v), v.Message))
			}
		}
		if len(here)+len(selecting) == 0 {
			unwanted = append(unwanted, id)
		}
	}
	if len(unwanted) > 0 {
		return nil, nil, exitProblem.errorf("the tag is gone, but no group takes %s: see elbsync explain %s", some(unwanted, ", "), strings.Join(unwanted, " "))
	}
	return awaited, unchecked, nil
}

// isTerminated goes by the words, because a stopped instance, which may start again, has the same reason.
// A new field would not do, since the command also serves stacks of earlier releases.
func isTerminated(v api.Verdict) bool {
	return v.Reason == api.NotRunning && strings.HasSuffix(v.Message, "terminated")
}

// uncheckedGroups names the groups of these places that nothing is meant to forward to. A target is also unused for
// reasons that are worth waiting on, and only reconcile reads the listeners that tell the two apart.
func (c *cli) uncheckedGroups(ctx context.Context, here []place) (names []string, err error) {
	doubtful := filter(here, func(p place) bool { return p.target.Wanted && isUnused(p.target) && makesGroups(p.resource) })
	live, err := c.askAbout(ctx, lo.Uniq(lo.Map(doubtful, func(p place, _ int) string { return p.resource.ARN })), api.Request{Status: true})
	if err != nil || live.Partial {
		return nil, err
	}
	for _, p := range doubtful {
		r, _ := lo.Find(live.Resources, func(r api.Resource) bool { return r.ARN == p.resource.ARN })
		if g, found := groupNamed(r, p.group.Name); found && (g.Unused || isRetired(r, g, live.Changes)) {
			names = appendNew(names, p.name())
		}
	}
	return names, nil
}
