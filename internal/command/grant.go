package command

import (
	"context"
	"errors"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

const (
	// turnTime outlasts the lease of a function that was killed while it granted somebody else's drain.
	turnTime = 2 * time.Minute
	// revokeTime bounds the giving back of a grant, which also happens after an interruption.
	revokeTime = 10 * time.Second
)

// drainRequest asks the functions to grant a drain of all the instances.
type drainRequest struct {
	instances    []string
	reason       string
	force, queue bool
	// timeout bounds the time in the queue.
	timeout time.Duration
}

// grant returns the report that granted the drain. The functions judge one at a time, which commands on many machines could not.
func (c *cli) grant(ctx context.Context, ask drainRequest) (report api.Report, err error) {
	look := func(ctx context.Context) ([]string, error) {
		report, err = c.stack.Ask(ctx, stack.Register, api.Request{GrantDrain: ask.instances, Force: ask.force, Reason: ask.reason})
		if err != nil { // The grant may have been stored all the same.
			c.revoke(ctx, ask.instances)
			// A new error is not transient, so only a drain that queues asks again.
			return nil, lo.Ternary(ask.queue, err, errors.New(err.Error()))
		}
		switch risk := shortfalls(report); {
		case report.Pause != nil && len(report.Granted) == 0:
			return nil, refusedInPause(report.Pause)
		case report.Pause != nil: // The pause began while the drain was being granted.
			c.revoke(ctx, ask.instances)
			return nil, refusedInPause(report.Pause)
		case len(report.Granted) > 0:
			return nil, nil
		case report.Partial:
			return nil, refusedInDoubt(whyPartial(report))
		case risk == "":
			return []string{"another drain is being granted"}, nil
		case ask.queue:
			return []string{risk}, nil
		default:
			return nil, exitRefused.errorf("refused, and nothing was tagged: %s; drain fewer, let others get healthy, or pass --queue or --force", risk)
		}
	}
	err = c.poll(ctx, lo.Ternary(ask.queue, ask.timeout, turnTime), watch{look: look})
	return report, err
}

func shortfalls(report api.Report) string {
	return messagesOf(filter(report.Problems, func(f api.Finding) bool { return f.Reason == api.DrainRefused }))
}

func refusedInDoubt(doubt string) error {
	return exitRefused.errorf("refused, and nothing was tagged: min-healthy cannot be checked: %s; cure that, or pass --force", doubt)
}

// tagGranted sets the drain tag, or else gives the grant back.
func (c *cli) tagGranted(ctx context.Context, job retag) error {
	err := c.stack.Drain(ctx, job.instances, job.reason)
	if err != nil {
		c.revoke(ctx, job.instances)
	}
	return err
}

// revoke ignores a failure, because a grant ends by itself after two minutes.
func (c *cli) revoke(ctx context.Context, instances []string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), revokeTime)
	defer cancel()
	_, _ = c.stack.Ask(ctx, stack.Register, api.Request{RevokeDrain: instances, KeepGrace: true})
}
