package command

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

// retag is what drain and undrain are asked to do.
type retag struct {
	instances []string
	wait      bool
	timeout   time.Duration
	// reason goes into the tag of a drain, and undoes is set for an undrain.
	reason string
	undoes bool
	// partOfRoll leaves the one result in JSON to the roll, and makes a pause end the wait.
	partOfRoll bool
}

// retagCommand completes drain or undrain. It checks the arguments and connects, and then calls do.
func (c *cli) retagCommand(cmd *cobra.Command, waitHelp string, do func(context.Context, retag) error) *cobra.Command {
	var job retag
	cmd.Args = needs("an instance")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.Flags().BoolVar(&job.wait, "wait", false, waitHelp)
	cmd.Flags().DurationVar(&job.timeout, "timeout", 30*time.Minute, "how long each wait may take")
	cmd.RunE = c.action(func(ctx context.Context, args []string) (err error) {
		if cmd.Flags().Changed("timeout") && !job.wait && !cmd.Flags().Changed("queue") {
			return exitUsage.errorf("--timeout does nothing by itself: add --wait")
		}
		if err := checkTimeout(job.timeout); err != nil {
			return err
		}
		if job.instances, err = instanceIDs(args); err != nil {
			return err
		}
		if err := c.connect(ctx); err != nil {
			return err
		}
		c.screen.Busy("reading")
		return do(ctx, job)
	})
	return cmd
}

// catchUp runs a pass over each tagged resource that is not stored, as after the table was emptied, because a pass
// over instances knows only the stored ones. It says why some may still be unknown, or returns "".
func (c *cli) catchUp(ctx context.Context) (doubt string) {
	unstored, err := c.stack.Ask(ctx, stack.Sweep, api.Request{Status: true})
	if err != nil {
		return err.Error()
	}
	passes, err := c.askAbout(ctx, notReached(unstored), api.Request{KeepGrace: true})
	if err != nil {
		return err.Error()
	}
	return cmp.Or(doubtOf(unstored), doubtOf(passes))
}

// follow runs the pass that acts on the changed tag, and then polls look, which gets the latest pass's report.
func (c *cli) follow(ctx context.Context, job retag, look func(context.Context, api.Report) ([]string, error)) (api.Report, error) {
	whole := emptyReport(false)
	var latest api.Report
	revokes := job.undoes
	pass := func(ctx context.Context) (err error) {
		request := api.Request{Instances: job.instances, KeepGrace: true}
		if revokes { // Only once, or it could end the grant of somebody's later drain.
			request.Instances, request.RevokeDrain = nil, job.instances
		}
		latest, err = c.stack.Ask(ctx, stack.Register, request)
		revokes = revokes && err != nil
		if latest.Pause != nil { // Its changes were only planned, and a pass after the pause will show them.
			latest.Changes = nil
		}
		known := len(whole.Changes)
		merge(&whole, latest)
		if !c.json {
			c.showChanges(whole.Changes[known:])
			if latest.DryRun && len(whole.Changes) > known {
				c.screen.Line(screen.Warn.Of("These changes were only planned."))
			}
		}
		return err
	}
	err := pass(ctx)
	if err != nil && (!job.wait || !stack.Transient(err)) {
		return whole, fmt.Errorf("the tag is changed and takes effect by the next sweep at the latest, but %w", err)
	}
	if !c.json {
		c.showProblems(whole.Problems)
	}
	w := watch{pass: pass, passed: err == nil, endsOnPause: job.partOfRoll}
	w.look = func(ctx context.Context) ([]string, error) { return look(ctx, latest) }
	err = c.poll(ctx, job.timeout, w)
	whole.Pause = c.stack.Pause()
	return whole, err
}

func (c *cli) showRetagged(job retag, report api.Report, state string) {
	if c.json {
		if !job.partOfRoll {
			c.screen.JSON(report)
		}
		return
	}
	for _, id := range job.instances {
		c.screen.Line(screen.Bold.Of(id), screen.Good.Of(state))
	}
}
