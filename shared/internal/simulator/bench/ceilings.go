package main

import (
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// ceilings returns a table of how far each kind of load can go.
func ceilings() [][]string {
	checked, planned := oneSweep()
	return [][]string{
		{"Load", "Ceiling"},
		{"Unrelated instance events a minute", fmt.Sprint(mostEvents())},
		{"Groups that a drained or stopped instance leaves in 2 minutes", fmt.Sprint(groupsLeft((*world).drain))},
		{"Groups that an instance leaves in the 2 minutes of its Spot warning", fmt.Sprint(groupsLeft(func(w *world, id string) error {
			return w.AWS.WarnSpot(id)
		}))},
		{"NLBs of 2 listeners that one sweep checks", fmt.Sprint(checked)},
		{"NLBs of 2 listeners that one dry sweep plans", fmt.Sprint(planned)},
	}
}

// mostEvents raises the rate in steps, until stops no longer keep up with it for 4 minutes.
func mostEvents() (rate int) {
	const step = busyRate / 4
	for rate = busyRate - step; stopsBehind(rate+step, 4*time.Minute).keptUp(); {
		rate += step
	}
	return rate
}

// groupsLeft puts an instance in more groups than it can leave in 2 minutes.
func groupsLeft(cause func(*world, string) error) int {
	w := newWorld(0, nil)
	defer w.Close()
	id := w.launch(1, web)[0]
	w.addWide(8, web)
	d := w.depart(id, func(id string) error { return cause(w, id) })
	w.Run(2 * time.Minute)
	return d.calls
}

// oneSweep has more load balancers than one sweep gets through.
func oneSweep() (checked, planned int) {
	w := newWorld(0, nil)
	defer w.Close()
	w.estate(200, 2)
	planned = len(w.balancers) - lo.CountBy(must(w.Report(settings.Sweep, encode(api.Request{DryRun: true}))).Skipped, notReached)
	return len(must(w.Report(settings.Sweep, []byte("{}"))).Changes), planned
}

func notReached(skipped api.Finding) bool { return skipped.Reason == api.NotReached }
