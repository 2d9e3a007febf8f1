package command

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func TestRollingDrain(t *testing.T) {
	for _, byIP := range []bool{false, true} {
		f := newFake(t)
		f.web().byIP = byIP
		for _, id := range []string{one, two, three} {
			start := f.now
			r := f.run(exitOK, "drain", id, "--wait")
			assert.Contains(t, r.out, id+"  drained")
			assert.Regexp(t, `^waiting 0s: \S+ is draining in web/web-443-5f2c\n$`, r.log)
			assert.Equal(t, "true", f.instances[id][api.TagDrain])
			assert.GreaterOrEqual(t, f.now.Sub(start), drainTime)

			f.run(exitOK, "undrain", id, "--wait")
			assert.Equal(t, 3, f.view(f.web()).Groups[0].Healthy)
		}
	}
}

func TestDrainFailsWhereTrafficGoesOn(t *testing.T) {
	f := newFake(t)
	f.add("db", api.KindTargetGroup).members[one] = &member{foreign: true}
	assert.Contains(t, f.run(exitProblem, "drain", one, "--wait").log, "stays in db, where elbsync did not register it")
	f.web().Mode = api.ModeObserve
	assert.Contains(t, f.run(exitProblem, "drain", two).log, "whose mode is observe")
}

func TestDrainDoesNotTakeSilenceForDrained(t *testing.T) {
	f := newFake(t)
	f.fault = func(w http.ResponseWriter, in invocation) bool {
		if in.Status {
			say(w, `{"dryRun":true}`)
		}
		return in.Status
	}
	assert.Contains(t, f.run(exitTimeout, "drain", one, "--wait").log, "web could not be read")
}

func TestDrainSaysThatItTaggedBeforeAFailure(t *testing.T) {
	f := newFake(t)
	f.fault = func(w http.ResponseWriter, in invocation) bool { return in.real() && crash(w, "Throttling") }
	assertOneLine(t, f.run(exitFailed, "drain", one), "the tag is changed")
}

func TestUndrainRemovesEverySpellingAndNoOtherTag(t *testing.T) {
	f := newFake(t)
	f.instances[one]["ELBSync:Drain"], f.instances[one]["elbsync:DRAIN"] = "True", "true"
	f.run(exitOK, "undrain", one, two)
	assert.Equal(t, map[string]string{"role": "web"}, f.instances[one])
	assert.Equal(t, map[string]string{"role": "web"}, f.instances[two])
}

func TestUndrainWaitSaysWhyNot(t *testing.T) {
	f := newFake(t)
	assert.Contains(t, f.run(exitProblem, "undrain", stray, "--wait").log, "no group takes "+stray)
	f.web().members[one].failing = true
	assert.Contains(t, f.run(exitTimeout, "undrain", one, "--wait", "--timeout", "1m").log, "Target.FailedHealthChecks")
}

func TestPassesThatAProgramStartsKeepTheGrace(t *testing.T) {
	f := newFake(t)
	f.letters = []*letter{{id: "m-1", body: `{"loadBalancers":["web"]}`}}
	for _, args := range [][]string{{"wait", "web"}, {"drain", one}, {"undrain", one}, {"status", "web"}, {"replay", "--dead-letters"}} {
		f.run(exitOK, args...)
	}
	assert.Empty(t, filter(f.invocations, func(in invocation) bool {
		return !in.KeepGrace && in.GrantDrain == nil && in.function != "SweepFunction"
	}))

	f.invocations = nil
	f.run(exitOK, "replay", "web")
	assert.False(t, f.passes()[0].KeepGrace)
}

func TestOnlyAHoldOnTheTargetItselfEndsADrain(t *testing.T) {
	p := place{group: api.Group{ARN: "group"}, target: api.Target{ID: one, Port: 443, Ours: true, Health: "healthy"}}
	status := api.Report{Problems: []api.Finding{{Resource: "group", Reason: api.RemovalHeld}}}
	_, found := obstacle(p, api.Report{}, status)
	assert.False(t, found)

	p.target.DrainHeld = true
	_, found = obstacle(p, api.Report{}, status)
	assert.True(t, found)
}
