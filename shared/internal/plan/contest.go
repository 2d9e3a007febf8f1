package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// When another tool undoes each repair, repairing at full speed would use up the account's ELB calls and tell nobody.
const (
	// A change is contested once it has been undone contestedAfter times within contestWindow,
	// and until it has been left alone for that long.
	contestedAfter = 5
	contestWindow  = 10 * time.Minute
	// contestedInterval is the time between two repairs of a contested change.
	contestedInterval = time.Minute
	// maxContests keeps a status well inside one item.
	maxContests = 50
)

// nextRepairs returns when each contested step may next repair anything, if not yet. An operator's replay does not wait.
func (s ResourceState) nextRepairs() (due map[Key]time.Time) {
	for _, c := range s.Record.Status.Contests {
		if next := c.RepairedAt.Add(contestedInterval); c.Contested && next.After(s.Now) && !s.vouchedFor() {
			due = lo.Assign(due, map[Key]time.Time{c.Step: lo.Latest(due[c.Step], next)})
		}
	}
	return due
}

func repairsSlowly(nextRepair time.Time) verdict {
	if nextRepair.IsZero() {
		return verdict{}
	}
	return waitUntil(nextRepair, "somebody keeps undoing a change, so it is repaired only once a minute")
}

// reviewContests returns the contests after the repairs that this pass made, and a problem for each step that is contested.
// A repair counts only after somebody's call, because a stale read also has a change made again.
func (s ResourceState) reviewContests(repairs []model.Repair) (contests []model.Contest, problems []model.Problem) {
	calls := lo.Filter(s.Events, func(e model.ResourceEvent, _ int) bool { return e.Verb == model.Edited || e.Verb == model.Deleted })
	call := lo.LatestBy(calls, func(e model.ResourceEvent) time.Time { return e.Time })
	contests = lo.Filter(s.Record.Status.Contests, func(c model.Contest, _ int) bool { return s.isRecent(lo.LastOrEmpty(c.Undone)) })
	for _, repair := range repairs {
		if at := slices.IndexFunc(contests, func(c model.Contest) bool { return c.Repair == repair }); at >= 0 {
			contests[at] = s.afterRepair(contests[at], call.Origin)
		} else if s.isRecent(call.Time) && len(contests) < maxContests {
			contests = append(contests, s.afterRepair(model.Contest{Repair: repair}, call.Origin))
		}
	}
	for _, c := range contests {
		if c.Contested {
			problems = append(problems, NewProblem(s.Resource.ARN, api.Contested, string(c.Step),
				"%s has undone the same change (%s) %d times in 10 minutes, so it is now repaired once a minute; "+
					"stop that tool, or change the tags to agree with it", cmp.Or(c.Caller, "somebody"),
				strings.TrimSpace(strings.ReplaceAll(string(c.Step), "/", " ")+c.Target), contestedAfter))
		}
	}
	return contests, problems
}

func (s ResourceState) isRecent(undone time.Time) bool { return s.Now.Sub(undone) < contestWindow }

func (s ResourceState) afterRepair(c model.Contest, call model.Origin) model.Contest {
	undone := lo.Filter(c.Undone, func(at time.Time, _ int) bool { return s.isRecent(at) })
	if c.Contested { // The call's own message may be gone by the time that the next repair is due.
		undone = []time.Time{s.Now}
	} else if call.Time.After(lo.LastOrEmpty(undone)) {
		undone = append(undone, call.Time)
	}
	c.Undone, c.RepairedAt, c.Caller = undone, s.Now, cmp.Or(call.Caller, c.Caller)
	c.Contested = c.Contested || len(undone) >= contestedAfter
	return c
}

// repairs tells whether to undo now what somebody did to the target.
func (p *TargetPlan) repairs(key Key, target model.Target) bool {
	v := repairsSlowly(p.NextRepairs[key])
	p.Repairs[target] = v.goes()
	p.await(key, v)
	return v.goes()
}
