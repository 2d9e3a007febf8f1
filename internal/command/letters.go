package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

// maxLetters ends a run even if letters arrive faster than they are replayed.
const maxLetters = 5000

// redriven is what became of a dead letter.
type redriven struct {
	stack.Letter
	Report  *api.Report `json:"report,omitempty"`
	Error   string      `json:"error,omitempty"`
	Deleted bool        `json:"deleted"`
}

// redrive is one run over the dead-letter queue.
type redrive struct {
	Letters []redriven `json:"letters"`

	switches api.Request
	// hidden holds the letters that were taken and not deleted, by id. They stay hidden
	// until the end, so that those behind them are reached.
	hidden map[string]stack.Letter
	seen   map[string]bool
}

func (c *cli) replayLetters(ctx context.Context, switches api.Request) error {
	if err := c.connect(ctx); err != nil {
		return err
	}
	// A dead letter is an event that comes late, and nobody has vouched for the tags as they are now.
	switches.KeepGrace = true
	run := &redrive{Letters: []redriven{}, switches: switches, hidden: map[string]stack.Letter{}, seen: map[string]bool{}}
	err := c.redriveAll(ctx, run)
	if err := c.stack.ReturnLetters(context.WithoutCancel(ctx), slices.Collect(maps.Values(run.hidden))); err != nil {
		c.screen.Note("The letters that were kept stay hidden for up to 15 minutes: " + err.Error())
	}
	if err != nil && len(run.Letters) == 0 {
		return err
	}
	if switches.DryRun {
		c.showPause(c.stack.Pause())
	}
	deleted := len(filter(run.Letters, func(l redriven) bool { return l.Deleted }))
	failed := len(filter(run.Letters, func(l redriven) bool { return l.Error != "" }))
	switch {
	case c.json:
		c.screen.JSON(run)
	case len(run.Letters) == 0:
		c.screen.Line(screen.Bold.Of("No dead letters."))
	case switches.DryRun:
		c.screen.Line(screen.Bold.Of(count(len(run.Letters), "dead letter") + ", all kept: this was a dry run."))
	default:
		c.screen.Line(screen.Bold.Of(fmt.Sprintf("%s: %d replayed and deleted, %d kept.",
			count(len(run.Letters), "dead letter"), deleted, len(run.Letters)-deleted)))
	}
	if err == nil && failed > 0 {
		return fmt.Errorf("%s failed and stayed in the queue: cure the errors shown, then replay again", count(failed, "dead letter"))
	}
	return err
}

func (c *cli) redriveAll(ctx context.Context, run *redrive) error {
	for len(run.Letters) < maxLetters {
		c.screen.Busy("reading the dead-letter queue")
		letters, err := c.stack.TakeLetters(ctx)
		if err != nil {
			return err
		}
		var fresh []stack.Letter
		for _, letter := range letters {
			run.hidden[letter.ID] = letter
			if !run.seen[letter.ID] {
				run.seen[letter.ID] = true
				fresh = append(fresh, letter)
			}
		}
		if len(fresh) == 0 {
			return nil
		}
		for _, letter := range fresh {
			if err := c.redriveOne(ctx, run, letter); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("stopped after %d dead letters: run it again for the rest", len(run.Letters))
}

// redriveOne returns an error only if the next letter would fare no better.
func (c *cli) redriveOne(ctx context.Context, run *redrive, letter stack.Letter) error {
	c.screen.Busy("replaying " + letter.ID)
	report, err := c.stack.Replay(ctx, letter.Body, run.switches)
	result := redriven{Letter: letter}
	switch failure, ran := errors.AsType[*stack.FunctionError](err); {
	case ran:
		result.Error, err = failure.Message, nil
	case err != nil:
		return err
	case report.Pause != nil && !run.switches.DryRun: // Its work was not done, so the letter must stay.
		result.Report, err = &report, stoppedByPause(report.Pause)
	default:
		result.Report = &report
	}
	if result.Report != nil && err == nil && !run.switches.DryRun {
		err = c.stack.DeleteLetter(ctx, letter)
		if result.Deleted = err == nil; result.Deleted {
			delete(run.hidden, letter.ID)
		}
	}
	run.Letters = append(run.Letters, result)
	if !c.json {
		c.showLetter(result)
	}
	return err
}

func (c *cli) showLetter(l redriven) {
	outcome := screen.Warn.Of("kept")
	switch {
	case l.Deleted:
		outcome = screen.Good.Of("replayed and deleted")
	case l.Error != "":
		outcome = screen.Bad.Of("failed, kept")
	}
	var age string
	if !l.SentAt.IsZero() {
		age = "sent " + c.ago(l.SentAt)
	}
	c.screen.Line(screen.Bold.Of(l.ID), screen.Dim.Of(age), outcome)
	var table screen.Table
	table.Row(screen.Dim.Of("  cause"), screen.Plain.Of(cmp.Or(l.Cause, "it ran out of tries; the function's log has the errors")))
	if !l.Deleted {
		table.Row(screen.Dim.Of("  body"), screen.Plain.Of(fmt.Sprintf("%.200s", strings.Join(strings.Fields(l.Body), " "))))
	}
	if l.Report == nil && l.Error != l.Cause { // An unreadable letter fails again for the same cause.
		table.Row(screen.Bad.Of("  error"), screen.Plain.Of(l.Error))
	}
	c.screen.Table(table)
	if l.Report != nil {
		c.showEntries(*l.Report)
	}
	c.screen.Line()
}
