package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/shared/api"
)

// confirmTime is how long a drain without --wait looks for the deregistration. It
// outlasts a lagging read, and leaves room for a second pass in case the tag's event is lost.
const confirmTime = passInterval + 30*time.Second

func (c *cli) drainCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:     "drain INSTANCE...",
		Short:   "Take instances out of every group, and keep them out",
		Example: "  elbsync drain i-0123456789abcdef0 --wait",
	}
	cmd.Flags().BoolVar(&force, "force", false, "drain even if a group falls below its min-healthy, or cannot be read")
	return c.retagCommand(cmd, "return when ELB has finished draining", func(ctx context.Context, job retag) error {
		doubt := c.catchUp(ctx)
		before, err := c.locate(ctx, job.instances)
		if err != nil {
			return err
		}
		doubt = cmp.Or(doubtOf(before), doubt)
		risk, cure := some(shortfalls(job.instances, before.Resources), "; "), "drain fewer, let others get healthy"
		if doubt != "" {
			risk, cure = "min-healthy cannot be checked: "+doubt, "cure that"
		}
		if risk != "" {
			if !force {
				return exitRefused.errorf("refused, and nothing was tagged: %s; %s, or pass --force", risk, cure)
			}
			c.screen.Note("forced: " + risk)
		}
		return c.drain(ctx, job, before.Resources, doubt)
	})
}

// shortfalls lists the groups that would fall below min-healthy without all of the instances.
func shortfalls(instances []string, resources []api.Resource) []string {
	var short []string
	for _, r := range resources {
		for _, g := range r.Groups {
			leaving := filter(g.Targets, func(t api.Target) bool {
				return mayServe(t) && slices.Contains(instances, instanceOf(t)) && removable(place{r, g, t})
			})
			// Healthy does not count a target that serves on under RemovalHeld, but a drain takes that out too.
			left := g.Healthy - len(filter(leaving, func(t api.Target) bool { return t.Wanted && isHealthy(t) }))
			if least := minHealthyOf(r, g); len(leaving) > 0 && !g.Unmanaged && left < least {
				short = append(short, fmt.Sprintf("%s would be left with %d healthy, below min-healthy %d", groupName(r, g), left, least))
			}
		}
	}
	return short
}

// drain tags the instances and follows their targets. The doubt, if any, says why before may lack some of those.
func (c *cli) drain(ctx context.Context, job retag, before []api.Resource, doubt string) error {
	if err := c.stack.Drain(ctx, job.instances); err != nil {
		return err
	}
	state := "drained"
	if !job.wait {
		state, job.timeout = "tagged "+api.TagDrain+"=true", confirmTime
	}
	d := &departure{cli: c, job: job, arns: arnsOf(before), before: placesOf(job.instances, before)}
	for _, id := range job.instances {
		if len(placesOf([]string{id}, before)) == 0 && doubt == "" {
			c.screen.Note(id + " is in no group that elbsync knows of")
		}
	}
	report, err := c.follow(ctx, job, d.look)
	switch {
	case codeOf(err) == exitTimeout && !job.wait:
		return exitProblem.errorf("tagged, but after %s %s: see elbsync status, or drain again with --wait",
			confirmTime, cmp.Or(some(d.awaited, "; "), "the functions have not answered"))
	case err != nil:
		return err
	case doubt != "":
		return exitProblem.errorf("tagged, but a target may stay in what could not be read: %s; cure that, and drain again", doubt)
	}
	c.showRetagged(job, report, state)
	return nil
}
