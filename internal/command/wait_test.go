package command

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func TestWaitNeedsNoEvent(t *testing.T) {
	f := newFake(t)
	f.web().Readiness, f.web().members = "", map[string]*member{}
	assert.Equal(t, "web/web-443-5f2c  3/3 healthy\n", f.run(exitOK, "wait", "web", "--for", "healthy=3").out)
	r := f.run(exitOK, "wait", "web")
	assert.Equal(t, "web  ready  web-1.elb.us-east-1.amazonaws.com\n", r.out)
	assert.Equal(t, "waiting 0s: web is not ready yet\n", r.log)
	assert.Equal(t, api.ReadinessReady, f.web().Readiness)
}

func TestWaitIsGentleAndSaysWhatItLacked(t *testing.T) {
	f := newFake(t)
	r := f.run(exitTimeout, "wait", "web", "--for", "healthy=4", "--timeout", "10m")
	assert.Contains(t, r.log, "gave up after 10m0s: web/web-443-5f2c has 3 of 4 healthy, with 3 targets wanted")
	assert.Len(t, f.passes(), 10)
	assert.LessOrEqual(t, len(f.invocations), 80)
}

func TestWaitEndsOnItsOwnRunsFailureOnly(t *testing.T) {
	f := newFake(t)
	web := f.web()
	web.Readiness, web.ReadinessReason, web.outcome = api.ReadinessNotReady, "no address", api.ReadinessNotReady
	assert.Contains(t, f.run(exitProblem, "wait", "web").log, "web did not get ready (no address)")

	// No new run starts while the listener is missing, so the old outcome stays on show.
	web.outcome, web.Listeners[0].Exists = api.ReadinessReady, false
	f.onSleep = func() { web.Listeners[0].Exists = true }
	f.run(exitOK, "wait", "web")
}

func TestWaitEndsEarlyWhenItCannotSucceed(t *testing.T) {
	f := newFake(t)
	f.add("off", api.KindNetwork).Mode = api.ModeOff
	f.add("watched", api.KindNetwork).Mode = api.ModeObserve
	f.add("db", api.KindTargetGroup)
	assertOneLine(t, f.run(exitProblem, "wait", "off"), "off is not enabled")
	assertOneLine(t, f.run(exitProblem, "wait", "watched"), "only observed")
	f.add("broken", api.KindNetwork).State = "failed"
	assertOneLine(t, f.run(exitProblem, "wait", "broken"), "ELB could not set broken up")
	assertOneLine(t, f.run(exitUsage, "wait", "db"), "wait --for healthy=1")
	f.onSleep = func() { f.resources = nil }
	assert.Contains(t, f.run(exitProblem, "wait", "web", "--for", "healthy=4").log, "web was deleted")
}

func TestWaitAllowsForLateVisibility(t *testing.T) {
	f := newFake(t)
	late := f.resources
	f.resources, f.onSleep = nil, func() { f.resources = late }
	f.run(exitOK, "wait", "web")
}

func TestWaitForGoneOutlastsTheGroups(t *testing.T) {
	f := newFake(t)
	cleaned := f.now.Add(time.Minute)
	web := f.web()
	f.onSleep = func() {
		if web.Gone = true; f.now.After(cleaned) {
			f.resources = nil
		}
	}
	r := f.run(exitOK, "wait", "web", "--for", "gone")
	assert.Contains(t, r.log, "1 group left")
	assert.Equal(t, "web  gone\n", r.out)
	assert.Empty(t, f.resources)
	assert.Contains(t, f.run(exitOK, "wait", "web", "--for", "gone").log, "gone already, or the name is wrong")

	namesake := f.add("web", api.KindTargetGroup)
	namesake.Mode, f.onSleep = api.ModeOff, func() {}
	assert.Contains(t, f.run(exitOK, "wait", "web", "--for", "gone").log, "not waiting for the target group")
	f.run(exitTimeout, "wait", namesake.ARN, "--for", "gone")
}

func TestWaitRidesOutFailuresAndEndsOnInterrupt(t *testing.T) {
	f := newFake(t)
	recovery := f.now.Add(5 * time.Minute)
	f.fault = func(w http.ResponseWriter, _ invocation) bool {
		return len(f.invocations) > 1 && f.now.Before(recovery) && crash(w, "Throttling")
	}
	assert.Contains(t, f.run(exitOK, "wait", "web").log, "reconcile failed: Throttling")
	f.onSleep = f.cancel
	assert.Contains(t, f.run(exitInterrupted, "wait", "web", "--for", "gone").log, "elbsync: interrupted")
}

func TestATimeoutShorterThanOneLookStillSaysWhatItLacked(t *testing.T) {
	assert.Contains(t, newFake(t).run(exitTimeout, "wait", "web", "--for", "healthy=4", "--timeout", "1ns").log, "has 3 of 4 healthy")
}
