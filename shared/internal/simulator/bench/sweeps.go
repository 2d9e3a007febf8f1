package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

const (
	// sweepsWatched is enough for 500 load balancers to have two turns each.
	sweepsWatched = 15
	interruptions = 40
)

// rounds is how the sweep got round an estate.
type rounds struct {
	rate float64
	// inTurn says that each was checked twice or more, and none two times more than another.
	inTurn     bool
	longestGap time.Duration
}

// watchSweeps starts just before a sweep. A check counts once its time is in the table.
func (w *world) watchSweeps() rounds {
	r := rounds{}
	span, table := sweepsWatched*w.Settings.SweepInterval.Duration, w.store()
	last, turns := map[string]time.Time{}, map[string]int{}
	start := w.Clock.Now()
	for end := start.Add(span); w.Clock.Now().Before(end); {
		w.Run(time.Minute)
		for _, record := range must(table.Records(context.Background())) {
			arn, at := record.ARN(), record.Status.CheckedAt
			if at.Before(start) || at.Equal(last[arn]) {
				continue
			}
			if turns[arn] > 0 {
				r.longestGap = max(r.longestGap, at.Sub(last[arn]))
			}
			last[arn] = at
			turns[arn]++
		}
	}
	counts := slices.Sorted(maps.Values(turns))
	r.inTurn = len(counts) == len(w.balancers) && counts[0] >= 2 && counts[len(counts)-1]-counts[0] <= 1
	r.rate = float64(w.calls("elb")) / span.Seconds()
	return r
}

// store reads the table from outside, at no cost in time or calls.
func (w *world) store() *store.Store {
	return store.New(&w.AWS.Table, awssim.TableName, call.Service{Clock: w.Clock})
}

// nextChecked waits until the sweep is about to check a load balancer, and returns it.
func (w *world) nextChecked() awssim.Balancer {
	for {
		for _, m := range w.AWS.BalancersQueue.Messages() {
			var request api.Request
			wait := m.VisibleAt.Sub(w.Clock.Now()) - stack.EventDelay
			if check(json.Unmarshal([]byte(m.Body), &request)); wait >= 0 && m.Receives == 0 && len(request.LoadBalancers) > 0 {
				w.Run(wait)
				b, _ := w.AWS.Balancer(request.LoadBalancers[0])
				return b
			}
		}
		w.Run(time.Second)
	}
}

// interrupt aims events at load balancers just as they are checked, an instance's and a tag's
// by turns. It returns the longest time from an event to the reply to its last write.
func (w *world) interrupt() (slowest time.Duration, done bool) {
	done = true
	for i := range interruptions {
		b := w.nextChecked()
		w.AWS.Calls = nil
		start, write, want := w.Clock.Now(), "RegisterTargets", 2
		if i%2 == 0 {
			w.launch(1, b.Name)
		} else {
			write, want = "ModifyTargetGroup", 1
			check(w.AWS.Tag(b.ARN, map[string]string{api.TagListener + "80": fmt.Sprint("health-interval=", 20+i)}))
		}
		w.Run(15 * time.Second)
		for _, c := range w.AWS.Calls {
			if c.Is(write) && c.Applied {
				slowest, want = max(slowest, c.Time.Add(w.AWS.Latency).Sub(start)), want-1
			}
		}
		done = done && want == 0
	}
	return slowest, done
}

func sweeping() (rows []row) {
	for _, balancers := range []int{50, 500} {
		w := newWorld(0, nil)
		w.estate(balancers, 2)
		interval := w.Settings.SweepInterval.Duration
		w.Run(interval - w.Clock.Now().Sub(stack.Start)%interval - time.Second)
		w.Sweeping = true
		r := w.watchSweeps()
		slowest, done := w.interrupt()
		w.Close()
		turns := fmt.Sprintf("each at least every %.0f min", r.longestGap.Minutes())
		if !r.inTurn {
			turns = "out of turn"
		}
		rows = append(rows, row{
			work:     fmt.Sprintf("Sweeping %d load balancers", balancers),
			target:   "at most 2 ELB calls a second; each in turn; an event meanwhile handled within 5 s",
			measured: fmt.Sprintf("%.2f calls a second; %s; %s", r.rate, turns, seconds(slowest)),
			met:      r.rate <= 2 && r.inTurn && slowest <= 5*time.Second,
			undone:   !done,
		})
	}
	return rows
}
