package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

const (
	// pauseLag is how old a read of the pause may be when a write starts. Users are promised 5 s, which leaves a second to send the request.
	pauseLag = 4 * time.Second
	// pausePoll is how soon a message comes back during a pause. It does so for about five minutes. By then
	// every read shows what its event announced, so that the passes which follow the pause find it.
	pausePoll = 10 * time.Second
)

// Permit lets a write start only while a recent read of the table shows no pause.
func Permit(table *store.Store, c clock.Clock) call.Permit {
	return func(ctx context.Context) error {
		asked := c.Now()
		pause, err := table.Pause(ctx, asked.Add(-pauseLag))
		switch {
		case err != nil:
			return err
		case pause.Active:
			return call.ErrPaused
		case c.Now().Sub(asked) > pauseLag:
			return errors.New("the table took too long to answer")
		}
		return nil
	}
}

// readPause seldom makes a call, because each read of the catalog brings the pause with it.
func (r *run) readPause(ctx context.Context) (model.Pause, error) {
	return r.Store.Pause(ctx, r.Clock.Now().Add(-pauseLag))
}

// heedPause comes before a pass over a tagged resource. During a pause a queued pass does not start, and a replay only plans.
func (p *pass) heedPause(ctx context.Context) error {
	pause, err := p.readPause(ctx)
	if p.state.Pause = pause; err != nil || !pause.Active || p.access == writeNothing {
		return err
	}
	if p.options.Cause == model.Queued {
		return call.ErrPaused
	}
	p.restrict(writeNothing)
	p.skip(p.Resource, api.Paused, "elbsync is paused, so this replay only plans; elbsync resume catches up, but without force")
	return nil
}

func (t *targetSync) registersByEntryFromBeforePause(ctx context.Context) (bool, error) {
	registers := slices.ContainsFunc(t.groups, func(g *plan.TargetPlan) bool { return len(g.Register) > 0 })
	if !registers || !plan.CatchingUp(t.state.Pause, t.Clock.Now()) {
		return false, nil
	}
	record, err := t.Store.Record(ctx, t.Resource)
	return plan.PredatesPause(record, t.state.Pause), err
}
