package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// Many scenarios end with a change that is held back. A hold that rests on a read must not end when that read fails.
func TestAFailedReadCausesNoWrite(t *testing.T) {
	files, err := filepath.Glob(shippedScenarios)
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			x := playToRest(t, file)
			for _, fault := range faultsOfReads(x) {
				before := len(x.calls)
				x.aws.Inject(fault)
				x.replayAll()
				x.aws.Heal()
				require.Empty(t, lo.Reject(x.writesSince(before), parksARule), "with the fault %s on %s, after %d calls", fault.Fault, fault.Calls, fault.Skip)
			}
		})
	}
}

// parksARule tells the one write that a pass may make in ignorance, because no request meets a parked rule.
func parksARule(write string, _ int) bool {
	return strings.HasPrefix(write, "CreateRule ") && strings.HasSuffix(write, "if source-ip is 192.0.2.0/32)")
}

func playToRest(t *testing.T, file string) *run {
	t.Helper()
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	s, err := Parse(text)
	require.NoError(t, err)
	x := s.newRun(false)
	t.Cleanup(x.stack.Close)
	require.NoError(t, x.play())
	_, err = x.furtherPass()
	require.NoError(t, err)
	return x
}

// singleReads is how many reads of one kind fail alone. Only the scenarios about size make many more, and those are all alike.
const singleReads = 10

// faultsOfReads returns a fault for each kind of read that a pass makes, and for single reads, which are denied so that they are not tried again.
func faultsOfReads(x *run) (faults []awssim.Rule) {
	before := len(x.calls)
	x.replayAll()
	seen := map[string]int{}
	for _, c := range lo.Reject(x.calls[before:], func(c *awssim.Call, _ int) bool { return c.Write }) {
		if seen[c.Operation] == 0 {
			faults = append(faults, awssim.Rule{Fault: awssim.ServerError, Calls: c.Operation})
		}
		if seen[c.Operation] < singleReads {
			faults = append(faults, awssim.Rule{Fault: awssim.Denied, Calls: c.Operation, Skip: seen[c.Operation], Count: 1})
		}
		seen[c.Operation]++
	}
	return faults
}
