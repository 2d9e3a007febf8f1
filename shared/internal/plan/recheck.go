package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// What ends a hold, such as a target turning healthy, often comes with no event.
const (
	// RecheckEvery is how often a hold is looked at again, for recheckFor after it began or anything changed.
	RecheckEvery = 30 * time.Second
	recheckFor   = 10 * time.Minute
)

// Review returns the status with what this pass has seen of repairs and of health, and the problems that follow from it.
func Review(s ResourceState, p *Progress) (model.Status, []model.Problem) {
	status := s.Record.Status
	var contested, failing []model.Problem
	status.Contests, contested = s.reviewContests(p.Repairs)
	status.Selectors = s.reviewSelectors()
	status.FailingSince, failing, p.reviewAt = s.reviewOutages(status.Selectors)
	return status, append(contested, failing...)
}

// Recheck returns the status, and after how long to queue a full pass for the sake of its standing problems.
// The delay is zero if no pass is needed, or if one is on its way: many events must not start many rounds of passes.
func (p Progress) Recheck(status model.Status, raised []model.Problem, now time.Time) (model.Status, time.Duration) {
	stands := func(reasons ...api.Reason) bool {
		return slices.ContainsFunc(status.Problems, func(problem model.Problem) bool { return slices.Contains(reasons, problem.Reason) })
	}
	held := slices.ContainsFunc(status.Problems, isHold)
	// A removal may free a place in a full group, and an addition may bring a healthy target.
	mayBeEnding := (held || stands(api.Quota)) && p.Removed || (held || stands(api.TooFewHealthy, api.InvalidPorts)) && p.Added
	if mayBeEnding || slices.ContainsFunc(raised, isHold) {
		status.RecheckUntil = now.Add(recheckFor)
	}
	if !held && !stands(api.Quota, api.TooFewHealthy, api.InvalidPorts) {
		status.RecheckUntil = time.Time{}
	}
	due := p.reviewAt
	if now.Before(status.RecheckUntil) {
		due = lo.Earliest(cmp.Or(due, now.Add(RecheckEvery)), now.Add(RecheckEvery))
	}
	onItsWay := status.RecheckAt.After(now) && !status.RecheckAt.After(due.Add(time.Second))
	if due.IsZero() || onItsWay {
		return status, 0
	}
	status.RecheckAt = due
	return status, delayUntil(due, now)
}

// isHold counts the Conflict of a listener or a rule too, because no event may tell of a rule or a certificate that goes.
func isHold(problem model.Problem) bool {
	return problem.Reason == api.RemovalHeld || problem.Reason == api.ReplacementRequired ||
		problem.Reason == api.Conflict && overlaps(stepOf(problem), []Key{listenersKey, rulesKey})
}

// delayUntil rounds up, because a queue counts in whole seconds and a pass that comes early is wasted.
func delayUntil(then, now time.Time) time.Duration {
	return max((then.Sub(now) + time.Second - 1).Truncate(time.Second), Soon)
}
