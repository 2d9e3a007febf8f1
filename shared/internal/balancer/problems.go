package balancer

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/tally"
)

// These keep a status well inside one item, whatever the size of the fleet.
// The count is by reason, so that a flood of one kind hides no other.
const (
	maxProblems = 20
	maxMessage  = 1000
)

// maxWaiting is longer than health checks or ELB's lag should ever take.
const maxWaiting = 30 * time.Minute

// Raise adds the problems of a pass that saw only part of the resource. The caller holds the lease.
func (r Reconciler) Raise(ctx context.Context, arn string, t *tally.Tally) {
	if len(t.Problems) == 0 {
		return
	}
	record, err := r.Store.Record(ctx, arn)
	if err == nil {
		record.Status.ARN = arn
		r.settle(ctx, arn, &record.Status, t, false)
		err = r.Store.SaveStatus(ctx, record.Status)
	}
	if err != nil {
		t.Abort(arn, err)
	}
}

// keepListenerProblems repeats the problems that a pass cannot judge without a valid declaration.
func (p *pass) keepListenerProblems() {
	for _, old := range p.record.Status.Problems {
		if old.Reason == api.Conflict || old.Reason != api.InvalidDeclaration && strings.HasPrefix(old.Subject, api.TagListener) {
			p.tally.Report(old.Problem)
		}
	}
}

// endWaiting turns waits into problems once every pass has ended in one for too long.
func (p *pass) endWaiting() {
	status, now := &p.record.Status, p.Clock.Now()
	switch {
	case len(p.tally.Waits) == 0 && p.tally.Partial:
	case len(p.tally.Waits) == 0 || p.tally.Planning:
		status.WaitingSince = time.Time{}
	case status.WaitingSince.IsZero():
		status.WaitingSince = now
	case now.Sub(status.WaitingSince) > maxWaiting:
		for _, wait := range p.tally.Waits {
			p.tally.Report(plan.NewProblem(wait.Resource, api.Waiting, "", "still waiting after %s: %s", maxWaiting, wait.Message))
		}
		p.tally.Waits = nil
	}
}

// settle enters the pass's problems in the status and publishes the new ones. Only a
// complete pass can tell that a problem has gone.
func (r Reconciler) settle(ctx context.Context, arn string, status *store.Status, t *tally.Tally, complete bool) {
	if complete {
		status.Problems = slices.DeleteFunc(status.Problems, func(old store.Problem) bool {
			gone := !slices.ContainsFunc(t.Problems, old.Same)
			if gone {
				logProblem(t.Log.Info, "problem cleared", old.Finding)
			}
			return gone
		})
	}
	enter(status, t)

	var unpublished []*store.Problem
	var details []api.Finding
	for i, problem := range status.Problems {
		if !problem.Published {
			unpublished, details = append(unpublished, &status.Problems[i]), append(details, problem.Finding)
		}
	}
	errs := cloud.Publish(ctx, r.Cloud, arn, api.EventProblem, details...)
	for i, err := range errs {
		unpublished[i].Published = err == nil
	}
	if err := cmp.Or(errs...); err != nil {
		t.Fail(arn, "", err)
		enter(status, t)
	}
}

func enter(status *store.Status, t *tally.Tally) {
	counts, unstored := map[api.Reason]int{}, 0
	for _, old := range status.Problems {
		counts[old.Reason]++
	}
	for _, problem := range t.Unique() {
		if len(problem.Message) > maxMessage {
			problem.Message = strings.ToValidUTF8(problem.Message[:maxMessage], "") + "…"
		}
		switch at := slices.IndexFunc(status.Problems, func(old store.Problem) bool { return old.Same(problem) }); {
		case at >= 0:
			status.Problems[at].Message = problem.Message
		case counts[problem.Reason] >= maxProblems:
			unstored++
		default:
			status.Problems = append(status.Problems, store.Problem{Problem: problem})
			logProblem(t.Log.Warn, "problem", problem.Finding)
			counts[problem.Reason]++
			t.Raised++
		}
	}
	if unstored > 0 {
		t.Log.Warn("more problems than are stored; a replay lists them all", "resource", status.ARN, "count", unstored)
	}
}

func logProblem(log func(string, ...any), message string, problem api.Finding) {
	log(message, "resource", problem.Resource, "reason", string(problem.Reason), "message", problem.Message)
}
