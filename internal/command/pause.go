package command

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

// pauseTakesHold is how long after a pause was stored a running function may still start a write.
const pauseTakesHold = 5 * time.Second

func (c *cli) pauseCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:               "pause",
		Short:             "Stop every write to ELB and the add-ons, until elbsync resume",
		Example:           "  elbsync pause --reason 'incident 4711'",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		PreRunE:           func(*cobra.Command, []string) error { return checkReason(reason) },
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why, which status and history show")
	cmd.RunE = c.action(func(ctx context.Context, _ []string) error {
		report, err := c.setPause(ctx, api.Request{Pause: new(true), Reason: reason})
		if err != nil {
			return fmt.Errorf("the pause is not confirmed: %w", err)
		}
		if report.Pause == nil {
			return exitProblem.errorf("%s: pause again", because("the answer shows no pause, so writes may go on", messagesOf(report.Problems)))
		}
		// The time counts from the answer, because this machine's clock may differ from the function's.
		c.screen.Progress("", fmt.Sprintf("the pause is stored; waiting %s for running functions to see it", pauseTakesHold))
		if err := c.sleep(ctx, pauseTakesHold); err != nil {
			return err
		}
		c.showSwitched(report, screen.Warn.Of(pausedSince(report.Pause)+". No new write can start until you run elbsync resume."))
		return nil
	})
	return cmd
}

func (c *cli) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "resume",
		Short:             "End a pause, and catch up on what was missed",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.action(func(ctx context.Context, _ []string) error {
			report, err := c.setPause(ctx, api.Request{Pause: new(false)})
			switch {
			case err != nil:
				return fmt.Errorf("the end of the pause is not confirmed: %w", err)
			case report.Pause != nil:
				return exitProblem.errorf("%s still: resume again", pausedSince(report.Pause))
			case report.Partial || len(report.Problems) > 0:
				return exitProblem.errorf("%s: see elbsync status, and resume again", because("the resume met a problem", messagesOf(report.Problems)))
			}
			c.showSwitched(report, screen.Good.Of("elbsync is running, and catches up on what it missed. elbsync plan shows what is left."))
			return nil
		}),
	}
}

// setPause turns to register if reconcile does not answer, as in the very incident that calls for a pause.
func (c *cli) setPause(ctx context.Context, request api.Request) (api.Report, error) {
	if err := c.connect(ctx); err != nil {
		return api.Report{}, err
	}
	report, err := c.stack.Ask(ctx, stack.Reconcile, request)
	if stack.Transient(err) || stack.Denied(err) {
		if report, secondErr := c.stack.Ask(ctx, stack.Register, request); secondErr == nil {
			return report, nil
		}
	}
	return report, err
}

func (c *cli) showSwitched(report api.Report, state screen.Span) {
	if c.json {
		c.screen.JSON(report)
	} else {
		c.screen.Line(state)
	}
}

// pausedSince gives the time itself, and not an age, so that a wait's progress line stays the same.
func pausedSince(pause *api.Pause) string {
	return because("elbsync has been paused since "+timestamp(pause.Since), pause.Reason)
}

// showPause heads a result. With --json the report has the pause, and the words go to standard error.
func (c *cli) showPause(pause *api.Pause) {
	if pause == nil {
		return
	}
	text := fmt.Sprintf("%s, for %s. It changes nothing until you run elbsync resume.", pausedSince(pause), roughly(c.now().Sub(pause.Since)))
	if c.json {
		c.screen.Note(text)
		return
	}
	c.screen.Line(screen.Bad.Of(text))
	c.screen.Line()
}

func refusedInPause(pause *api.Pause) error {
	return exitRefused.errorf("refused, and nothing was tagged: %s, so no target would leave; run elbsync resume first", pausedSince(pause))
}

func stoppedByPause(pause *api.Pause) error {
	return exitProblem.errorf("stopped, because %s: run it again after elbsync resume", pausedSince(pause))
}
