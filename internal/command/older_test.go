package command

import (
	"net/http"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
)

// newReleased has functions that refuse what those of the first release refuse, in their words.
func newReleased(t *testing.T) *fake {
	f := withTrail(t)
	f.outputs = lo.Without(f.outputs, "LogGroups")
	f.fault = func(w http.ResponseWriter, in invocation) bool {
		switch {
		case in.KeepGrace:
			return crash(w, `unknown key "keepGrace"; accepted: ...`)
		case in.Pause != nil:
			return crash(w, `unknown key "pause"; accepted: ...`)
		case in.function == "SweepFunction" && (in.Status || in.Explain || in.LoadBalancers != nil):
			return crash(w, `sweep takes only {} or {"dryRun": true}; send this payload to the reconcile function`)
		}
		return false
	}
	return f
}

func TestReadingWorksAgainstTheFirstRelease(t *testing.T) {
	f := newReleased(t)
	assert.Contains(t, f.run(exitOK, "status").out, "3/3 healthy")
	assert.Contains(t, f.run(exitOK, "explain", one).out, "1 of 1 target healthy")
	assert.Contains(t, f.run(exitOK, "plan").out, "No changes.")
	assert.Contains(t, f.run(exitOK, "history", "web").out, "no change to web")
	out := f.run(exitOK, "doctor").out
	assert.Regexp(t, "warning +stack .* older than this command", out)
	assert.Regexp(t, "warning +passes +cannot tell", out)
}

func TestAnOlderSweepIsNotTakenForAnEmptyAccount(t *testing.T) {
	f := newReleased(t)
	f.forbidden = []string{"RegisterFunction", "ReconcileFunction"}
	assertOneLine(t, f.run(exitFailed, "status", "web"), "deploy the release that this command came with")
	f.fault = nil // Now the sweep answers, but lists no stored resource.
	assertOneLine(t, f.run(exitFailed, "status"), "deploy the release that this command came with")
}

func TestAnOlderStackCannotBePaused(t *testing.T) {
	f := newReleased(t)
	for _, command := range []string{"pause", "resume"} {
		assertOneLine(t, f.run(exitFailed, command), `do not know "pause": deploy the release`)
	}
}

func TestADrainDoesWithoutAReasonThatTheFunctionsDoNotKnow(t *testing.T) {
	f := newFake(t)
	f.fault = func(w http.ResponseWriter, in invocation) bool {
		return in.Reason != "" && crash(w, `unknown key "reason"`)
	}
	f.run(exitOK, "drain", one, "--reason", "patch")
	assert.Equal(t, "patch", f.instances[one]["elbsync:drain-reason"])
}
