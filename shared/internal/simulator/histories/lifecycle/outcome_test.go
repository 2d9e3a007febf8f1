package lifecycle

import (
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// letSettle waits for the longest hook, the time that a name outlives its tag, and a sweep before and after.
func (w *world) letSettle() {
	w.tell("the faults end")
	w.AWS.Heal()
	w.Run(max(w.HookTimeout, nameOutlivesTag) + time.Duration(w.Drain)*time.Second + 3*w.Settings.SweepInterval.Duration)
	if !w.Settle(time.Hour) {
		w.fail("the queues never empty")
	}
}

func (w *world) checkMembers() {
	wanted := lo.Reject(w.inState(model.InService), func(id string, _ int) bool { return w.tagged[id] })
	if live := lo.CountBy(lo.Values(w.balancers), w.exists); len(w.AWS.Groups()) != live {
		w.fail("%d load balancers have %d groups", live, len(w.AWS.Groups()))
	}
	for _, g := range w.groups() {
		registered := lo.FilterMap(w.AWS.Targets(g.ARN), func(t awssim.Target, _ int) (string, bool) { return t.Instance, t.State != awssim.Draining })
		if !lo.ElementsMatch(registered, wanted) {
			w.fail("%s has %v, and wants %v", g.Name, registered, wanted)
		}
	}
}

func (w *world) problems() []api.Finding {
	w.AWS.NextIsProbe = true
	report, err := w.Ask(api.Request{Status: true})
	if err != nil {
		w.fail("the status failed: %v", err)
	}
	return report.Problems
}

func (w *world) hasProblem(reason api.Reason, text string) bool {
	return slices.ContainsFunc(w.problems(), func(f api.Finding) bool { return f.Reason == reason && strings.Contains(f.Message, text) })
}

// checkNothingIsLeft looks for dead letters, problems whose cause has gone, and work that another sweep would still do.
func (w *world) checkNothingIsLeft() {
	if n := w.AWS.DeadLetters.Len(); n > 0 {
		w.fail("%d dead letters are left, such as %s", n, w.AWS.DeadLetters.Messages()[0].Body)
	}
	for _, p := range w.problems() {
		// Only a name whose heir cannot serve waits for good.
		if !slices.Contains([]api.Reason{api.Conflict, api.TooFewHealthy}, p.Reason) && (p.Reason != api.Waiting || !strings.Contains(p.Message, "example.com")) {
			w.fail("the problem %v stands", p)
		}
	}
	w.AWS.BeforeWrite = func(c *awssim.Call) {
		if c.IsELB() || c.Service == awssim.Route53 || c.Service == awssim.AutoScaling {
			w.fail("a further sweep calls %s (%s)", c.Operation, c.Detail)
		}
	}
	w.Run(w.Settings.SweepInterval.Duration + time.Minute)
}
