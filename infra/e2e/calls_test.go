//go:build e2e

package e2e_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
)

func TestOneInstanceIntoThreeGroups(t *testing.T) {
	w := newWorld(t)
	b := w.serving(nil, 80, 443, 8080)
	ids := w.launchPending(1, web)
	w.settle()
	w.ForgetCalls()

	w.boot(ids...)
	w.awaitServing(b, ids, 80, 443, 8080)
	w.settle()
	// This also shows that the rules kept the functions' own calls from coming back as events.
	assert.Equal(t, slices.Repeat([]string{"register elasticloadbalancing:RegisterTargets"}, 3), w.callsToELB(nil))
	assert.LessOrEqual(t, len(w.Calls(localaws.ServiceEC2)), 2)
}

func TestBacklogOfAHundredInstances(t *testing.T) {
	w := newWorld(t)
	b := w.serving(nil, 80, 443, 8080)
	drain := func(direction string, want []string) {
		w.ForgetCalls()
		w.ReleaseMessages()
		w.settle()
		w.awaitServing(b, want, 80, 443, 8080)
		calls := w.callsToELB(nil)
		t.Logf("%s: %d ELB calls", direction, len(calls))
		assert.LessOrEqual(t, len(calls), 6, "%s: %q", direction, calls)
	}

	w.HoldMessages()
	ids := w.launch(100, web)
	drain("in", ids)

	w.HoldMessages()
	w.terminate(ids...)
	drain("out", nil)
	w.requireConverged()
}
