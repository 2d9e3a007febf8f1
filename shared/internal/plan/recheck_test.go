package plan

import (
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestWhenAProblemIsLookedAtAgain(t *testing.T) {
	in := now.Add
	for _, c := range []struct {
		name     string
		reason   api.Reason
		isNew    bool
		memory   model.Memory
		progress Progress
		want     time.Duration
	}{
		{"a new hold is", api.RemovalHeld, true, model.Memory{}, Progress{}, RecheckEvery},
		{"so is a listener's conflict", api.Conflict, true, model.Memory{}, Progress{}, RecheckEvery},
		{"a refusal is not", api.Refused, true, model.Memory{}, Progress{}, 0},
		{"a hold is within its 10 minutes", api.ReplacementRequired, false, model.Memory{RecheckUntil: in(time.Second)}, Progress{}, RecheckEvery},
		{"and not after them", api.RemovalHeld, false, model.Memory{RecheckUntil: now}, Progress{}, 0},
		{"nor while a pass is on its way", api.RemovalHeld, true, model.Memory{RecheckAt: in(time.Second)}, Progress{}, 0},
		{"unless that one comes too late", api.RemovalHeld, true, model.Memory{RecheckAt: in(time.Minute)}, Progress{}, RecheckEvery},
		{"an old hold is after any change", api.RemovalHeld, false, model.Memory{}, Progress{Added: true}, RecheckEvery},
		{"a quota is after a removal", api.Quota, false, model.Memory{}, Progress{Removed: true}, RecheckEvery},
		{"and not after an addition", api.Quota, false, model.Memory{}, Progress{Added: true}, 0},
		{"a hold that has ended is not", api.Refused, false, model.Memory{RecheckUntil: in(time.Minute)}, Progress{}, 0},
		{"a review comes no earlier than it is due", api.Refused, false, model.Memory{}, Progress{reviewAt: in(1500 * time.Millisecond)}, 2 * time.Second},
	} {
		t.Run(c.name, func(t *testing.T) {
			status := model.Status{Memory: c.memory, Problems: []model.Problem{problemAt(listenerKey(80), c.reason, "")}}
			_, delay := c.progress.Recheck(status, lo.Ternary(c.isNew, status.Problems, nil), now)
			assert.Equal(t, c.want, delay)
		})
	}
}

// reviewAfter lets time pass, stores what a pass then sees, and returns its problems.
func (s *ResourceState) reviewAfter(d time.Duration, repairs ...model.Repair) []model.Problem {
	s.Now = s.Now.Add(d)
	status, problems := Review(*s, &Progress{Repairs: repairs})
	s.Record.Status = status
	s.Record.Status.Problems = problems
	return problems
}

func reports(problems []model.Problem, reason api.Reason) bool {
	return lo.ContainsBy(problems, func(p model.Problem) bool { return p.Reason == reason })
}

func TestWhenAChangeIsContested(t *testing.T) {
	repair := model.Repair{Step: listenerKey(80)}
	undo := func(s *ResourceState, times int, apart time.Duration) (problems []model.Problem) {
		for range times {
			s.Events = []model.ResourceEvent{{Origin: model.Origin{Time: s.Now.Add(apart), Caller: "deployer"}, Verb: model.Edited}}
			problems = s.reviewAfter(apart, repair)
		}
		return problems
	}
	s := site(t, nil)
	assert.Empty(t, undo(&s, 20, 150*time.Second), "it is never five times within 10 minutes")

	s = site(t, nil)
	require.Empty(t, undo(&s, 4, time.Second))
	assert.Empty(t, s.reviewAfter(time.Second, repair), "a second repair after the same call comes of a stale read")
	problems := undo(&s, 1, time.Second)
	require.Len(t, problems, 1)
	assert.Contains(t, problems[0].Message, "deployer has undone")
	assert.Equal(t, map[Key]time.Time{repair.Step: s.Now.Add(time.Minute)}, s.nextRepairs())

	s.Events = nil
	assert.Len(t, s.reviewAfter(9*time.Minute, repair), 1)
	assert.Len(t, s.reviewAfter(599*time.Second), 1, "it stands for 10 minutes after the last repair")
	assert.Empty(t, s.reviewAfter(time.Second))
}

// serving gives the load balancer one group in its catalog entry, whose targets this pass has read.
func (s *ResourceState) serving(targets *scene) {
	targets.Group.Name = nameOf(s.Declaration)
	s.Record.Entry = model.CatalogEntry{Kind: s.Resource.Kind, Groups: []model.CatalogGroup{targets.Group}}
	s.Synced = []TargetPlan{Targets(targets.TargetState)}
}

func TestWhenTooFewAreHealthy(t *testing.T) {
	for _, c := range []struct {
		name       string
		minHealthy int
		states     []string
		want       bool
	}{
		{"enough are", 1, []string{model.Healthy, model.Unhealthy}, false},
		{"enough run, and too few are", 2, []string{model.Healthy, model.Unhealthy}, true},
		{"the fleet is only small", 2, []string{model.Healthy}, false},
		{"it is small, and none is", 2, []string{model.Unhealthy}, true},
		{"it has not been launched", 1, nil, false},
		{"none needs to be", 0, []string{model.Unhealthy}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, targets := site(t, nil), newScene()
			targets.Group.Members.MinHealthy = c.minHealthy
			for i, state := range c.states {
				targets.member(string(rune('a'+i)), model.Running, "web", state)
			}
			s.serving(targets)
			assert.Empty(t, s.reviewAfter(0))
			assert.Empty(t, s.reviewAfter(599*time.Second))
			assert.Equal(t, c.want, reports(s.reviewAfter(time.Second), api.TooFewHealthy))

			s.Synced = nil
			assert.Equal(t, c.want, reports(s.reviewAfter(time.Minute), api.TooFewHealthy), "a failed read changes nothing")
		})
	}
}

func TestAnEditedSelectorIsDoubtedUntilItMatchesOrIsPutBack(t *testing.T) {
	s, targets := site(t, nil), newScene()
	reported := func(selector map[string]string) bool {
		targets.Group.Members.Selector = model.NewSelector(selector, nil)
		s.serving(targets)
		s.reviewAfter(time.Hour)
		return reports(s.reviewAfter(outageTime), api.TooFewHealthy)
	}
	assert.False(t, reported(web), "the first may be for a fleet that is still to come")
	assert.True(t, reported(db))
	assert.False(t, reported(web))
	targets.instance("a", model.Stopped, "db")
	assert.False(t, reported(db))
}

func TestARedirectToNowhereIsReportedAfterTenMinutes(t *testing.T) {
	for port, want := range map[int32]bool{443: false, 433: true} {
		s := site(t, nil)
		s.Declaration.Listeners[0].Default, s.Listeners[0].Route = model.Action{Redirect: model.Redirect{Port: port}}, redirectTo(port)
		assert.Empty(t, s.reviewAfter(0))
		assert.Equal(t, want, reports(s.reviewAfter(outageTime), api.NoDestination), port)
	}
}
