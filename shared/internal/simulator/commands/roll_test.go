package commands

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// patchable is a fleet of ten whose command checks that nothing can reach its instance. It returns the instances that were patched.
func patchable(t *testing.T, minHealthy string) (*embedded, *[]string) {
	e, patched := newEmbedded(t, quickDrain+" min-healthy="+minHealthy), new([]string)
	e.launch(7)
	e.Run(2 * time.Minute)
	e.exec = func(id string) error {
		for _, target := range e.AWS.Targets(e.group) {
			assert.NotEqual(t, id, target.Instance, "it is still %s", target.State)
		}
		*patched = append(*patched, id)
		return nil
	}
	return e, patched
}

func TestARollTakesBatchesAndLeavesAnEarlierDrain(t *testing.T) {
	e, patched := patchable(t, "5")
	e.run(exitOK, "drain", e.ids[4], "--wait")
	e.AWS.EC2Lag = 10 * time.Second
	lowest := e.watchLowest()
	result := e.run(exitOK, "roll", "web", "--batch", "2", "--reason", "patch", "--", "patch", "{}")
	assert.Contains(t, result.out, "Rolled 9 of 9 instances")
	assert.Contains(t, result.log, "not in service: "+e.ids[4])
	assert.ElementsMatch(t, append(*patched, e.ids[4]), e.ids)
	assert.Equal(t, []int{7, 9}, []int{*lowest, e.targetsIn(awssim.Healthy)})
	assert.Equal(t, "true", e.tagOf(e.ids[4], api.TagDrain))
	assert.Empty(t, e.tagOf(e.ids[0], api.TagDrainReason))
}

func TestARollTakesSmallerBatchesIfMinHealthyHasNoRoom(t *testing.T) {
	e, patched := patchable(t, "9")
	lowest := e.watchLowest()
	e.run(exitOK, "roll", "web", "--batch", "4", "--", "patch", "{}")
	assert.ElementsMatch(t, *patched, e.ids)
	assert.Equal(t, 9, *lowest)
}

func TestARollStopsAtTheFirstFailureAndSaysWhatIsStillDrained(t *testing.T) {
	e, _ := patchable(t, "5")
	var broken string
	e.exec = func(id string) error {
		if broken != "" {
			return nil
		}
		broken = id
		return errors.New("exit status 1")
	}
	result := e.run(exitProblem, "roll", "web", "--batch", "2", "--json", "--", "patch", "{}")
	var summary struct{ Rolled, StillDrained, NotReached []string }
	require.NoError(t, json.Unmarshal([]byte(result.out), &summary))
	assert.Equal(t, []string{broken}, summary.StillDrained)
	assert.Equal(t, []int{1, 8, 9}, []int{len(summary.Rolled), len(summary.NotReached), e.targetsIn(awssim.Healthy)})
	assert.Contains(t, result.log, "elbsync undrain --wait "+broken)
}

func TestARollStopsAtAnInstanceThatDoesNotGetHealthy(t *testing.T) {
	e, _ := patchable(t, "5")
	e.exec = func(id string) error { return e.AWS.Serve(id, []int32{}) }
	assert.Contains(t, e.run(exitTimeout, "roll", "web", "--timeout", "2m", "--", "patch", "{}").log, "FailedHealthChecks")
	assert.Equal(t, 9, e.targetsIn(awssim.Healthy))
}

func TestAnInterruptedRollSaysWhatIsStillDrained(t *testing.T) {
	e, _ := patchable(t, "5")
	var current string
	e.exec = func(id string) error { current = id; e.interrupt(); return nil }
	log := e.run(exitInterrupted, "roll", "web", "--", "patch", "{}").log
	assert.Contains(t, log, "elbsync undrain --wait "+current+"\n")
	assert.Equal(t, "true", e.tagOf(current, api.TagDrain))
}

func TestARollThatCannotWorkDrainsNothing(t *testing.T) {
	e, patched := patchable(t, "5")
	for _, args := range [][]string{{"web", "patch", "{}"}, {"--", "patch", "{}"}, {"web", "--"}, {"web", "--", "patch"}, {"web", "--batch", "0", "--", "patch", "{}"}} {
		e.run(exitUsage, append([]string{"roll"}, args...)...)
	}
	e.run(exitUnknown, "roll", "wbe", "--", "patch", "{}")
	e.deny("DescribeTargetHealth")
	e.run(exitRefused, "roll", "web", "--", "patch", "{}")
	e.AWS.Heal()
	e.tag(e.balancer, api.TagEnabled, "observe")
	e.run(exitProblem, "roll", "web", "--", "patch", "{}")
	assert.Empty(t, *patched)
	assert.Equal(t, 10, e.targetsIn(awssim.Healthy))
}

func TestARollLeavesADrainThatSomebodyMadeDuringItsTurn(t *testing.T) {
	e, _ := patchable(t, "5")
	e.listsReasons = true
	kept, leftover := e.ids[2], e.ids[3]
	e.tag(leftover, api.TagDrainReason, "an earlier drain")
	e.exec = func(id string) error {
		if id == kept {
			e.tag(id, api.TagDrainReason, "forensics")
		}
		return nil
	}
	assert.Contains(t, e.run(exitOK, "roll", "web", "--", "patch", "{}").log, kept+` stays drained, because somebody has given it the reason "forensics"`)
	assert.Equal(t, []string{"true", ""}, []string{e.tagOf(kept, api.TagDrain), e.tagOf(leftover, api.TagDrain)})
	assert.Contains(t, e.run(exitOK, "drain", kept).log, kept+" was already drained")
}

func TestARollThatFailsTwiceAccountsForEveryInstance(t *testing.T) {
	e, _ := patchable(t, "5")
	ids := slices.Sorted(slices.Values(e.ids))
	require.NoError(t, e.AWS.Serve(ids[0], []int32{}))
	e.exec = func(id string) error { return lo.Ternary(id == ids[1], errors.New("exit status 1"), nil) }
	result := e.run(exitProblem, "roll", "web", "--batch", "3", "--json", "--timeout", "2m", "--", "patch", "{}")
	var lists struct{ StillDrained, Unconfirmed, NotReached []string }
	require.NoError(t, json.Unmarshal([]byte(result.out), &lists))
	assert.Equal(t, [][]string{{ids[1]}, {ids[0], ids[2]}, ids[3:]}, [][]string{lists.StillDrained, lists.Unconfirmed, lists.NotReached})
	assert.Contains(t, result.log, "the command failed for "+ids[1])
}

func TestARollDoesNotWaitForAnInstanceThatWasTerminated(t *testing.T) {
	e, _ := patchable(t, "5")
	e.exec = e.AWS.Terminate
	assert.Contains(t, e.run(exitProblem, "roll", "web", "--", "patch", "{}").log, "no group takes")
}
