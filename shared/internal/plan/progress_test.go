package plan

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestOnlyACompletePassCountsAsACheck(t *testing.T) {
	s := converged(declare(t, ""))
	s.Record.Status.CheckedAt, s.Record.Status.Calls = ago(time.Hour), 3
	want := s.Record.Status
	assert.Equal(t, want, (&Progress{Partial: true}).Conclude(s, 7))

	want.CheckedAt, want.Calls = now, 7
	assert.Equal(t, want, (&Progress{}).Conclude(s, 7))
}

func TestWaiting(t *testing.T) {
	var never time.Time
	waits := []model.Problem{problemAt(DeregisterKey("a"), api.Waiting, "health")}
	waiting := Progress{Waits: waits, RequeueAfter: time.Second}
	for _, c := range []struct {
		name        string
		progress    Progress
		mode        api.Mode
		since, want time.Time
		requeue     time.Duration
	}{
		{"the first wait starts the clock", waiting, api.ModeSync, never, now, time.Second},
		{"later ones leave it running", waiting, api.ModeSync, ago(6 * time.Minute), ago(6 * time.Minute), time.Second},
		{"after six minutes the passes slow down", waiting, api.ModeSync, ago(361 * time.Second),
			ago(361 * time.Second), time.Minute},
		{"thirty minutes are not yet a problem", waiting, api.ModeSync, ago(30 * time.Minute), ago(30 * time.Minute),
			time.Minute},
		{"a pass with no wait stops the clock", Progress{}, api.ModeSync, ago(time.Hour), never, 0},
		{"a partial pass cannot tell", Progress{Partial: true}, api.ModeSync, ago(time.Hour), ago(time.Hour), 0},
		{"a partial pass that waits starts it too", Progress{Waits: waits, Partial: true}, api.ModeSync, never, now, 0},
		{"under observe the clock does not run", waiting, api.ModeObserve, ago(time.Hour), never, time.Second},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := converged(declare(t, ""))
			s.Settings.Mode, s.Record.Status.WaitingSince = c.mode, c.since
			assert.Equal(t, c.want, c.progress.Conclude(s, 0).WaitingSince)
			assert.Equal(t, c.requeue, c.progress.RequeueAfter)
			assert.Empty(t, c.progress.Problems)
		})
	}
	t.Run("after thirty minutes it is a problem, and is left to the sweep", func(t *testing.T) {
		s, p := converged(declare(t, "")), waiting
		s.Record.Status.WaitingSince = ago(30*time.Minute + time.Second)
		assert.Equal(t, s.Record.Status.WaitingSince, p.Conclude(s, 0).WaitingSince)

		want := problemAt(DeregisterKey("a"), api.Waiting, "")
		want.Message = "still waiting after 30m0s: about health"
		assert.Equal(t, Progress{Problems: []model.Problem{want}}, p)
	})
}

func TestAForceIsDroppedOnlyWhenItsSwitchMetAProblem(t *testing.T) {
	name, held := nameOf(declare(t, "target-type=ip")), []Key{listenerKey(443)}
	for _, c := range []struct {
		name     string
		progress Progress
		errors   []string
		kept     bool
	}{
		{"a problem of the listener spends it", Progress{Held: held}, nil, false},
		{"so does one in making the group", Progress{Held: []Key{createKey(name)}}, nil, false},
		{"so does one in filling it", Progress{Held: []Key{RegisterKey(name)}}, nil, false},
		{"a wait elsewhere does not save it", Progress{Held: held, Waits: []model.Problem{{}}}, nil, false},
		{"a failure that may heal does not spend it", Progress{Unfinished: held, Partial: true}, nil, true},
		{"a wait does not", Progress{Unfinished: held, Waits: []model.Problem{{}}}, nil, true},
		{"another listener's problem does not", Progress{Held: []Key{listenerKey(80)}}, nil, true},
		{"invalid tags do not, because no switch was tried", Progress{Held: held}, []string{"wrong"}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := converged(declare(t, ""))
			s.Declaration = declare(t, "target-type=ip")
			s.Declaration.Errors = c.errors
			s.Record.Status.Groups[name] = model.GroupRecord{CreatedAt: now, ForcedAt: now}
			assert.Equal(t, model.GroupRecord{CreatedAt: now, ForcedAt: lo.Ternary(c.kept, now, time.Time{})}, c.progress.Conclude(s, 0).Groups[name])
			assert.Equal(t, now, s.Record.Status.Groups[name].ForcedAt, "the state that was read is not changed")
		})
	}
}

func TestAHeldListenerWithoutAForceGetsNoGroupRecord(t *testing.T) {
	p := Progress{Held: []Key{listenerKey(443)}}
	assert.Empty(t, p.Conclude(converged(declare(t, "")), 0).Groups)
}

func TestAProblemStandsUntilItsStepHasBeenTried(t *testing.T) {
	refused := problemAt(listenerKey(443), api.Refused, "x")
	tag := model.ListenerTag(443)
	for _, c := range []struct {
		name      string
		stored    model.Problem
		unchecked Key
		stands    bool
	}{
		{"it stands if its step was not tried", refused, listenerKey(443), true},
		{"it stands if no listener was", refused, listenersKey, true},
		{"it stands if the pass broke off", refused, AllSteps, true},
		{"it clears though another step was not tried", refused, listenerKey(80), false},

		{"without a step, a problem that names a listener's tag is that listener's",
			problemAt("", api.Refused, tag+" CreateListener"), listenerKey(443), true},
		{"it is no other listener's", problemAt("", api.Conflict, tag), listenerKey(80), false},
		{"a wrong tag is the tags' problem", problemAt("", api.InvalidDeclaration, tag+": wrong"), tagsKey, true},
		{"it is not its listener's", problemAt("", api.InvalidDeclaration, tag+": wrong"), listenersKey, false},
		{"a conflict without a tag is a group's", problemAt("", api.Conflict, ""), deleteKey("a"), true},
		{"anything else is about targets", problemAt("", api.RemovalHeld, ""), TargetsKey("a"), true},
		{"it is not about groups", problemAt("", api.RemovalHeld, ""), groupsKey, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			stored := []model.Problem{c.stored}
			want := lo.Ternary(c.stands, ProblemUpdate{Standing: stored}, ProblemUpdate{Cleared: stored})
			assert.Equal(t, want, Progress{Unchecked: []Key{c.unchecked}}.UpdateProblems(stored))
		})
	}
}

func TestTheProblemsOfABlockedStepStandOnlyBehindAFailureThatMayHeal(t *testing.T) {
	stored := []model.Problem{problemAt(listenerKey(443), api.Refused, "x")}
	for partial, want := range map[bool]ProblemUpdate{true: {Standing: stored}, false: {Cleared: stored}} {
		p := Progress{Partial: partial}
		p.PassOver(Step{Key: listenerKey(443)})
		assert.Equal(t, want, p.UpdateProblems(stored))
	}
}

func TestAProblemIsNewOnlyOnce(t *testing.T) {
	met, fresh := problemAt(listenerKey(443), api.Refused, "x"), problemAt(listenerKey(80), api.Refused, "y")
	stored := met
	stored.Message, stored.Step, stored.Published = "earlier words", "", true
	update := Progress{Problems: []model.Problem{met, fresh, fresh}}.UpdateProblems([]model.Problem{stored})

	met.Published = true
	assert.Equal(t, ProblemUpdate{Standing: []model.Problem{met, fresh}, New: []model.Problem{fresh}}, update)
}

func TestTwentyProblemsOfEachReasonAreStored(t *testing.T) {
	var flood []model.Problem
	for i := range 22 {
		flood = append(flood, problemAt(allTargetsKey, api.Refused, strconv.Itoa(i)))
	}
	other := []model.Problem{problemAt(allTargetsKey, api.Quota, "")}
	update := Progress{Problems: slices.Concat(flood, flood, other)}.UpdateProblems(flood[17:])

	assert.Equal(t, slices.Concat(flood[:15], other), update.New, "the five that were stored keep their places")
	assert.Len(t, update.Standing, 21)
	assert.Equal(t, 2, update.Unstored)
}

func TestALongMessageIsCutBetweenCharacters(t *testing.T) {
	stored := func(message string) string {
		problems := []model.Problem{NewProblem("lb", api.Refused, "", "%s", message)}
		return Progress{Problems: problems}.UpdateProblems(nil).Standing[0].Message
	}
	start := strings.Repeat("x", 999)
	assert.Equal(t, start+"x", stored(start+"x"))
	assert.Equal(t, start+"…", stored(start+"é"))
}

func TestNothingIsStoredOfAResourceThatIsNoneOfOurBusiness(t *testing.T) {
	assert.False(t, Progress{}.WorthStoring(ResourceState{}))
	assert.True(t, Progress{}.WorthStoring(ResourceState{Declaration: model.Declaration{Tagged: true}}))
	assert.True(t, Progress{}.WorthStoring(ResourceState{Record: model.Record{Status: model.Status{ARN: "known"}}}))
	assert.True(t, Progress{Problems: make([]model.Problem, 1)}.WorthStoring(ResourceState{}))
}

func TestAPassComesBackWhenItsFirstWaitEnds(t *testing.T) {
	var p Progress
	p.Await(listenerKey(80), Wait{Until: now.Add(grace)}, now)
	p.Await(listenerKey(81), Wait{Until: now.Add(time.Minute)}, now)
	assert.Equal(t, grace, p.RequeueAfter)
	p.Await(listenerKey(82), Wait{}, now)
	assert.Equal(t, Soon, p.RequeueAfter)
}
