package command

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

// summarizes answers some invocations with a summary that had no room for the whole report.
func (f *fake) summarizes(tooLarge func(invocation) bool) {
	f.fault = func(w http.ResponseWriter, in invocation) bool {
		if tooLarge(in) {
			say(w, `{"dryRun":%t,"partial":true,"problems":[{"reason":"ReportTooLarge","message":"it leaves out much"}]}`, !in.real())
		}
		return tooLarge(in)
	}
}

func TestDrainRefusesAfterAnySummary(t *testing.T) {
	for _, function := range []string{"SweepFunction", "RegisterFunction", "ReconcileFunction"} {
		f := newFake(t)
		f.summarizes(func(in invocation) bool { return in.function == function })
		assertOneLine(t, f.run(exitRefused, "drain", one), "it leaves out much")
		assert.Len(t, f.instances[one], 1)
	}
}

func TestNoCommandSaysYesFromASummary(t *testing.T) {
	f := newFake(t)
	f.summarizes(func(in invocation) bool {
		return !in.real() && in.GrantDrain == nil && (in.function != "SweepFunction" || in.DryRun)
	})
	for _, args := range [][]string{
		{"wait", "web", "--for", "gone"}, {"wait", "web"}, {"drain", one, "--force", "--wait"}, {"undrain", one, "--wait"},
	} {
		assert.Contains(t, f.run(exitProblem, args...).log, "it leaves out much")
	}
	for _, args := range [][]string{{"status"}, {"plan"}, {"explain", one}} {
		r := f.run(exitOK, args...)
		assert.Contains(t, r.log, "This answer is partial: it leaves out much")
		assert.NotRegexp(t, "No changes|Nothing is managed|in no group", r.out)
	}
}

func TestADamagedCompressedReportIsAnError(t *testing.T) {
	f := newFake(t)
	f.fault = func(w http.ResponseWriter, _ invocation) bool {
		say(w, `{"dryRun":true,"partial":true,"compressed":"bm90IGd6aXA="}`)
		return true
	}
	assertOneLine(t, f.run(exitFailed, "plan"), "its answer is damaged")
}
