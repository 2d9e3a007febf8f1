package histories

import (
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file pauses elbsync while the other steps go on. The checks of the ending show that it catches up.

// pauseBinds is how long after a pause a write may still start.
const pauseBinds = 5 * second

// A pause is the last one of a history. Its end is known from its start.
type pause struct{ since, until time.Time }

func (m move) pauseForAWhile() {
	if !m.now().After(m.pause.until) {
		return
	}
	lasts := pick(m, 3*second, 25*second, 90*second, 7*time.Minute)
	m.pause = pause{m.now(), m.now().Add(lasts)}
	m.setPause(true)
	m.stack.Clock.After(lasts, func() { m.stack.Clock.Go(m.resume) })
}

// resume counts as switching a user's IP group back on, because nobody has followed its addresses meanwhile.
func (w *world) resume() {
	for _, r := range w.resources {
		if r.kind == ipGroup {
			r.mayHaveStored(lo.Map(r.stored, func(e entry, _ int) entry { return entry{good: e.good} })...)
		}
	}
	w.setPause(false)
}

// setPause gets past every fault, as an operator would by trying again.
func (w *world) setPause(paused bool) {
	w.note("pause: %t", paused)
	w.aws.NextIsProbe = true
	if _, err := w.stack.Ask(api.Request{Pause: &paused}); err != nil {
		w.violate(pauseStops, "setting the pause to %t failed with no fault: %v", paused, err)
	}
}

// mayHaveStopped reports whether work that began then may have been cut short by the pause.
func (p pause) mayHaveStopped(began time.Time) bool { return began.Before(p.until.Add(pauseBinds)) }

func (w *world) judgePause(c *awssim.Call) {
	if c.IsELB() && c.Time.After(w.pause.since.Add(pauseBinds)) && c.Time.Before(w.pause.until) {
		w.violate(pauseStops, "%s started %v after the pause", describe(c), c.Time.Sub(w.pause.since))
	}
	if c.IsELB() && !w.pause.until.IsZero() && c.Time.After(w.pause.until) && w.pause.mayHaveStopped(c.Time) {
		w.saw(pauseCaughtUp)
	}
}
