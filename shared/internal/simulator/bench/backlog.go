package main

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// effort is what some work took.
type effort struct {
	calls, throttled int
	// slowest is the longest time from an event to its registration.
	slowest time.Duration
	undone  bool
}

func (w *world) effort(targets int) effort {
	e := effort{undone: !w.finish(targets, w.balancers...), calls: w.calls("elb")}
	e.throttled = lo.CountBy(w.AWS.Calls, func(c *awssim.Call) bool { return c.IsELB() && c.ErrorCode == "Throttling" })
	e.slowest = slices.Max(append(w.delays(), 0))
	w.AWS.Calls = nil
	return e
}

func (e effort) worst(other effort) effort {
	return effort{max(e.calls, other.calls), max(e.throttled, other.throttled), max(e.slowest, other.slowest), e.undone || other.undone}
}

// everyBacklog runs f in a world of its own for each seed and batching.
func everyBacklog(f func(*world, batching)) {
	for seed := range uint64(seeds) {
		for _, size := range batchings {
			w := threeGroups(seed)
			f(w, size)
			w.Close()
		}
	}
}

func (w *world) comeAndGo(n int, size batching) (in, out effort) {
	var ids []string
	w.backlog(size, func() { ids = w.launch(n, web) })
	in = w.effort(3 * n)
	w.prepare(func() {})
	w.backlog(size, func() {
		for _, id := range ids {
			check(w.AWS.Terminate(id))
		}
		w.Run(w.AWS.StopTime) // for terminated to follow shutting-down
	})
	return in, w.effort(0)
}

func hundredQueued() []row {
	var in, out effort
	everyBacklog(func(w *world, size batching) {
		came, went := w.comeAndGo(100, size)
		in, out = in.worst(came), out.worst(went)
	})
	plain := plainWorld()
	defer plain.Close()
	plainIn, plainOut := plain.comeAndGo(100, fullBatches)
	return []row{{
		work:     "100 instances with their events queued, 3 groups; then their termination",
		target:   "at most 6 ELB calls each way",
		measured: fmt.Sprintf("%d in, %d out", in.calls, out.calls),
		baseline: fmt.Sprintf("%d in, %d out", plainIn.calls-plainIn.throttled, plainOut.calls-plainOut.throttled),
		met:      in.calls <= 6 && out.calls <= 6,
		undone:   in.undone || out.undone || plainIn.undone || plainOut.undone,
	}}
}

func (w *world) atOnce(n int, size batching) effort {
	w.backlog(size, func() { w.launch(n, web) })
	return w.effort(3 * n)
}

// burst is 1,000 instances at once. The baseline gets the full batches that suit it best, and elbsync its worst.
// The simulated row and the row that adds CPU time share one run.
var burst = sync.OnceValues(func() (ours, plain effort) {
	everyBacklog(func(w *world, size batching) { ours = ours.worst(w.atOnce(1000, size)) })
	w := plainWorld()
	defer w.Close()
	return ours, w.atOnce(1000, fullBatches)
})

func thousandAtOnce() []row {
	ours, plain := burst()
	return []row{{
		work:     "1,000 instances at once, 3 groups",
		target:   "at most 30 ELB calls; all registered within 10 s",
		measured: fmt.Sprintf("%d calls; %s before CPU time", ours.calls, seconds(ours.slowest)),
		baseline: fmt.Sprintf("%d calls; %s", plain.calls-plain.throttled, seconds(plain.slowest)),
		met:      ours.calls <= 30 && ours.slowest <= 10*time.Second,
		undone:   ours.undone || plain.undone,
	}}
}

// morning starts a whole estate, so that a batch seldom has two instances of one load balancer.
func morning() []row {
	const balancers, each = 50, 4
	var ours effort
	for seed, size := range batchings {
		w := newWorld(uint64(seed), nil)
		w.estate(balancers, 0)
		w.backlog(size, func() {
			for i := range balancers {
				w.launch(each, roleOf(i))
			}
		})
		ours = ours.worst(w.effort(2 * balancers * each))
		w.Close()
	}
	return []row{{
		work:     "200 instances at once, spread over 50 NLBs with 100 groups",
		target:   "at most 150 ELB calls; all registered within 60 s",
		measured: fmt.Sprintf("%d calls, %d of them throttled; %s", ours.calls, ours.throttled, seconds(ours.slowest)),
		met:      ours.calls <= 150 && ours.slowest <= time.Minute,
		undone:   ours.undone,
	}}
}

// flow is how a stream of instances was handled.
type flow struct {
	effort
	p99  time.Duration
	dead int
}

// stream starts n instances at random times within the span.
func (w *world) stream(n int, span time.Duration) flow {
	for range n {
		w.Clock.After(w.upTo(span), func() { w.launch(1, web) })
	}
	w.Run(span)
	w.Settle(patience)
	f := flow{dead: w.AWS.DeadLetters.Len()}
	if delays := w.delays(); len(delays) > 0 {
		f.p99 = delays[(len(delays)*99+99)/100-1]
	}
	f.effort = w.effort(3 * n)
	return f
}

func worstStream(n int, span time.Duration, runs uint64) (all flow) {
	for seed := range runs {
		w := threeGroups(seed)
		f := w.stream(n, span)
		all = flow{all.worst(f.effort), max(all.p99, f.p99), max(all.dead, f.dead)}
		w.Close()
	}
	return all
}

func thousandInAMinute() []row {
	ours, w := worstStream(1000, time.Minute, seeds), plainWorld()
	defer w.Close()
	plain := w.stream(1000, time.Minute)
	return []row{{
		work:     "1,000 instances arriving over a minute, 3 groups",
		target:   "event to registered within 10 s at the 99th percentile; no dead letter",
		measured: fmt.Sprintf("%s; %d dead letters; %d ELB calls", seconds(ours.p99), ours.dead, ours.calls),
		baseline: fmt.Sprintf("%s; %d calls", seconds(plain.p99), plain.calls-plain.throttled),
		met:      ours.p99 <= 10*time.Second && ours.dead == 0,
		undone:   ours.undone || plain.undone,
	}}
}

// fairShare is a stream too long for any burst to cover. Its length evens out chance, so it needs one seed.
func fairShare() []row {
	const span = 5 * time.Minute
	ours := worstStream(1000, span, 1)
	rate := float64(ours.calls) / span.Seconds()
	return []row{{
		work:     "1,000 instances arriving over 5 minutes, 3 groups",
		target:   "other tools keep 40% of ELB's 4 registrations a second; 10 s at the 99th percentile",
		measured: fmt.Sprintf("%.1f calls a second, leaving %.0f%%; %d throttled; %s", rate, 100-25*rate, ours.throttled, seconds(ours.p99)),
		met:      rate <= 0.6*4 && ours.p99 <= 10*time.Second,
		undone:   ours.undone,
	}}
}
