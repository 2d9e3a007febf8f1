package command

import (
	"cmp"
	"context"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/shared/api"
)

// confirmTime is how long a drain without --wait looks for the deregistration. It
// outlasts a lagging read, and leaves room for a second pass in case the tag's event is lost.
const confirmTime = passInterval + 30*time.Second

// maxReason is the most characters that a tag's value can have.
const maxReason = 256

func (c *cli) drainCommand() *cobra.Command {
	var ask drainRequest
	cmd := &cobra.Command{
		Use:     "drain INSTANCE...",
		Short:   "Take instances out of every group, and keep them out",
		Example: "  elbsync drain i-0123456789abcdef0 --wait\n  elbsync drain i-0123456789abcdef0 --wait --queue --reason 'kernel update'",
		PreRunE: func(*cobra.Command, []string) error { return checkReason(ask.reason) },
	}
	cmd.Flags().BoolVar(&ask.force, "force", false, "drain even if a group falls below its min-healthy, or cannot be read")
	cmd.Flags().BoolVar(&ask.queue, "queue", false, "wait for a turn instead of refusing, if a group would fall below its min-healthy")
	cmd.Flags().StringVar(&ask.reason, "reason", "", "why, which goes into the history and the tag "+api.TagDrainReason)
	cmd.MarkFlagsMutuallyExclusive("force", "queue")
	return c.retagCommand(cmd, "return when ELB has finished draining", func(ctx context.Context, job retag) error {
		ask.instances, ask.timeout, job.reason = job.instances, job.timeout, ask.reason
		doubt := c.catchUp(ctx)
		before, err := c.locate(ctx, job.instances)
		if err != nil {
			return err
		}
		if before.Pause != nil {
			return refusedInPause(before.Pause)
		}
		if doubt = cmp.Or(doubtOf(before), doubt); doubt != "" && !ask.force {
			return refusedInDoubt(doubt)
		}
		grant, err := c.grant(ctx, ask)
		if err != nil {
			return err
		}
		if doubt != "" {
			c.screen.Note("forced: min-healthy cannot be checked: " + doubt)
		} else if risk := shortfalls(grant); risk != "" {
			c.screen.Note("forced: " + risk)
		}
		for _, earlier := range filter(grant.Skipped, func(f api.Finding) bool { return f.Reason == api.Drained }) {
			c.screen.Note(earlier.Resource + " was already drained, and whoever did that may undrain it: " + earlier.Message)
		}
		if err := c.tagGranted(ctx, job); err != nil {
			return err
		}
		return c.followDrain(ctx, job, before.Resources, doubt)
	})
}

func checkReason(reason string) error {
	if n := utf8.RuneCountInString(reason); n > maxReason {
		return fmt.Errorf("--reason has %d characters, and the limit is %d", n, maxReason)
	}
	return nil
}

// followDrain follows the targets of tagged instances. The doubt, if any, says why before may lack some of those.
func (c *cli) followDrain(ctx context.Context, job retag, before []api.Resource, doubt string) error {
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
	case codeOf(err) == exitTimeout && !job.wait && report.Pause != nil:
		return exitProblem.errorf("tagged, but %s, so the targets stay until elbsync resume", pausedSince(report.Pause))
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
