package command

import (
	"context"
	"time"

	"github.com/elbsync/elbsync/internal/command/stack"
)

const (
	// A look costs as many ELB calls as a pass, so the gap between looks grows from one to the other.
	firstGap   = time.Second
	longestGap = 10 * time.Second
	// passInterval is how often a wait does the work itself, in case an event was lost.
	passInterval = time.Minute
	// answerTime lets the first look finish even under a shorter timeout, so that the wait can say what it lacked.
	answerTime = 30 * time.Second
)

// watch is something to wait for.
type watch struct {
	// pass runs a real pass, unless it is nil.
	pass func(context.Context) error
	// look returns what is still awaited.
	look func(context.Context) ([]string, error)
	// passed is true if a pass has only just run.
	passed bool
	// endsOnPause gives up when elbsync is paused. Any other wait goes on, and says that it is.
	endsOnPause bool
}

// poll ends when nothing is awaited. It rides out failures that can heal.
func (c *cli) poll(parent context.Context, timeout time.Duration, w watch) error {
	ctx, cancel := context.WithTimeout(parent, max(timeout, answerTime))
	defer cancel()
	start := c.now()
	nextPass := start
	if w.passed {
		nextPass = start.Add(passInterval)
	}
	step := func() ([]string, error) {
		if w.pass != nil && !c.now().Before(nextPass) {
			if err := w.pass(ctx); err != nil {
				return nil, err
			}
			nextPass = c.now().Add(passInterval)
		}
		return w.look(ctx)
	}

	state := "the functions did not answer"
	for gap := firstGap; ctx.Err() == nil; gap = min(2*gap, longestGap) {
		awaited, err := step()
		switch {
		case err == nil && len(awaited) == 0:
			return nil
		case err == nil && c.stack.Pause() != nil && w.endsOnPause:
			return stoppedByPause(c.stack.Pause())
		case err == nil && c.stack.Pause() != nil:
			state = pausedSince(c.stack.Pause()) + "; " + some(awaited, "; ")
		case err == nil:
			state = some(awaited, "; ")
		case ctx.Err() != nil:
			continue
		case stack.Transient(err):
			state = err.Error()
		default:
			return err
		}
		elapsed := c.now().Sub(start)
		// The last look needs time for its answer.
		left := timeout - elapsed - firstGap
		if left <= 0 {
			break
		}
		c.screen.Progress("waiting "+elapsed.Round(time.Second).String()+": ", state)
		if c.sleep(ctx, min(gap, left)) != nil {
			break
		}
	}
	if parent.Err() != nil {
		return parent.Err()
	}
	return exitTimeout.errorf("gave up after %s: %s; see elbsync status, or raise --timeout", timeout, state)
}

func checkTimeout(timeout time.Duration) error {
	if timeout <= 0 {
		return exitUsage.errorf("--timeout is %s: give a time, such as 90s or 10m", timeout)
	}
	return nil
}
