package main

import (
	"fmt"
	"maps"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

// One event meets no chance, so the rows in this file need only one seed.

func oneInstance() []row {
	w, plain := threeGroups(0), plainWorld()
	defer w.Close()
	defer plain.Close()
	w.launch(1, web)
	plain.launch(1, web)
	done, baseline := w.finish(3, w.balancers...), plain.effort(3)

	inFlight := 0
	for _, first := range w.AWS.Calls {
		inFlight = max(inFlight, lo.CountBy(w.AWS.Calls, func(c *awssim.Call) bool {
			return c.Is("RegisterTargets") && !c.Time.Before(first.Time) && c.Time.Sub(first.Time) < w.AWS.Latency
		}))
	}
	elb, ec2 := w.calls("elb"), w.calls("ec2")
	return []row{{
		work:     "1 instance into 3 groups on 2 NLBs, from a cold function",
		target:   "3 ELB calls, in parallel; at most 2 EC2 calls",
		measured: fmt.Sprintf("%d ELB calls, %d at once; %d EC2 calls", elb, inFlight, ec2),
		baseline: fmt.Sprintf("%d ELB calls", baseline.calls),
		met:      elb == 3 && inFlight == 3 && ec2 <= 2,
		undone:   !done || baseline.undone,
	}}
}

// idleEvent counts the calls for one event that changes nothing, on a cold function.
// cause is given the event of an instance that is registered.
func idleEvent(cause func(w *world, running awssim.Event)) (elb, ec2 int, done bool) {
	w := threeGroups(0)
	defer w.Close()
	var running awssim.Event
	w.OnEvent = func(e awssim.Event, _ *awssim.Queue) {
		if e.Name == awssim.Running {
			running = e
		}
	}
	w.launch(1, web)
	w.Settle(patience)
	w.prepare(func() {})

	handled := false
	w.OnInvocation = func(i stack.Invocation) { handled = i.Err == nil }
	cause(w, running)
	done = w.finish(3, w.balancers...) && handled
	return w.calls("elb"), w.calls("ec2"), done
}

func nothingToDo() []row {
	duplicate, _, duplicateDone := idleEvent(func(w *world, e awssim.Event) { w.AWS.InstancesQueue.Send(string(e.JSON)) })
	stranger, _, strangerDone := idleEvent(func(w *world, _ awssim.Event) { w.launch(1, "database") })
	elb, ec2, tagDone := idleEvent(func(w *world, e awssim.Event) { check(w.AWS.Tag(e.Resource, map[string]string{"team": "payments"})) })
	return []row{{
		work:     "A duplicate event; an instance that matches nothing",
		target:   "no ELB call",
		measured: fmt.Sprintf("%d; %d", duplicate, stranger),
		met:      duplicate+stranger == 0,
		undone:   !duplicateDone || !strangerDone,
	}, {
		work:     "An instance tag change that touches no selector's key and not `elbsync:drain`",
		target:   "no ELB or EC2 call",
		measured: fmt.Sprintf("%d ELB calls, %d EC2 calls", elb, ec2),
		met:      elb+ec2 == 0,
		undone:   !tagDone,
	}}
}

// audit counts the calls of the pass that a sweep asks for.
func audit(foreignGroups int) (reads, writes int, done bool) {
	w := newWorld(0, nil)
	defer w.Close()
	w.prepare(func() {
		for i := range foreignGroups {
			must(w.AWS.CreateGroup(awssim.Group{Name: fmt.Sprint("foreign-", i), Shape: awssim.Shape{Protocol: "TCP", Port: 80}}))
		}
	})
	w.estate(1, 10)
	w.Sweeping = true
	w.Run(w.Settings.SweepInterval.Duration)
	done = w.finish(20, w.balancers...) && w.calls("DescribeTargetHealth") >= 2
	return w.calls("elb-reads"), w.calls("elb-writes"), done
}

func converged() []row {
	reads, writes, done := audit(0)
	crowdedReads, crowdedWrites, crowdedDone := audit(3000)
	return []row{{
		work:     "A converged NLB with 2 listeners, targets audited; the same among 3,000 foreign groups",
		target:   "at most 7 ELB reads and no write, in both",
		measured: fmt.Sprintf("%d reads, %d writes; %d reads, %d writes", reads, writes, crowdedReads, crowdedWrites),
		met:      reads <= 7 && crowdedReads == reads && writes+crowdedWrites == 0,
		undone:   !done || !crowdedDone,
	}}
}

// footprint is what one more instance costs a warm function.
type footprint struct {
	// operations counts the calls by name, and calls is their sum.
	operations map[string]int
	calls      int
	units      float64
	undone     bool
}

// oneMore adds an instance to the first of some NLBs, whose groups then have so many members.
func oneMore(balancers, members int) footprint {
	w := newWorld(0, nil)
	defer w.Close()
	w.prepare(func() { w.launch(members-2, roleOf(0)) })
	w.estate(balancers, 0)
	w.launch(1, roleOf(0)) // warms the function
	w.Settle(patience)
	w.Run(time.Minute)
	w.AWS.Calls = nil

	w.launch(1, roleOf(0))
	f := footprint{undone: !w.finish(2*members, w.balancers[0]), operations: map[string]int{}, calls: len(w.AWS.Calls)}
	for _, c := range w.AWS.Calls {
		f.operations[c.Operation]++
		f.units += c.ReadUnits + c.WriteUnits
	}
	return f
}

func flatCost() []row {
	compare := func(work string, small, large footprint) row {
		return row{
			work:     work,
			target:   "the same AWS calls; table capacity units within a factor of 2",
			measured: fmt.Sprintf("%d and %d calls; %.1f and %.1f units", small.calls, large.calls, small.units, large.units),
			met:      maps.Equal(small.operations, large.operations) && max(small.units, large.units) <= 2*min(small.units, large.units),
			undone:   small.undone || large.undone,
		}
	}
	return []row{
		compare("1 instance among 100 and among 1,000 managed groups, in a warm function", oneMore(50, 10), oneMore(500, 10)),
		compare("1 instance into groups of 10 and of 1,000, in a warm function", oneMore(1, 10), oneMore(1, 1000)),
	}
}
