// Package histories runs generated histories of changes and faults against the real handlers,
// and holds them to an independent model and to their traffic. docs/simulation-testing.md explains it.
package histories

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/histories/seeded"
)

func TestMain(m *testing.M) { os.Exit(seeded.Run(m)) }

// kinds holds the kinds of history, each with the situations that it must bring about.
var kinds = []struct {
	name      string
	histories *rapid.Generator[history]
	from, to  situation
}{
	{"changes", changeHistories, 0, firstOfSlips},
	{"slips", slipHistories, firstOfSlips, firstOfRouting},
	{"routing", routingHistories, firstOfRouting, situations},
}

func TestHistories(t *testing.T) {
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			seen := census{from: kind.from, to: kind.to}
			rapid.Check(t, func(t *rapid.T) {
				h := kind.histories.Draw(t, "history")
				w := play(h, nil)
				if w.violation != "" {
					t.Log(timeline(h))
					t.Fatal(w.violation)
				}
				seen.add(w)
			})
			t.Log(&seen)
			for s := kind.from; s < kind.to && seen.histories >= seeded.DefaultHistories; s++ {
				assert.Positive(t, seen.counts[s], "in no history %s", situationNames[s])
			}
		})
	}
}

func TestWeakSpotsNameActionsAndCalls(t *testing.T) {
	for action, calls := range weakSpots {
		assert.Contains(t, changeNames, action)
		assert.Subset(t, awssim.Selectors, calls)
	}
}

func TestAHistoryReplaysExactly(t *testing.T) {
	for _, kind := range kinds {
		for seed := range 20 {
			first := timeline(kind.histories.Example(seed)).String()
			require.Contains(t, first, "reconcile#", "the timeline must hold the calls")
			require.Equal(t, first, timeline(kind.histories.Example(seed)).String(), "%s, seed %d", kind.name, seed)
		}
	}
}

// A timeline plays its history again when it is printed, so that passing and shrinking pay nothing for it.
type timeline history

func (t timeline) String() string {
	var b strings.Builder
	play(history(t), &b)
	return "timeline, in seconds:\n" + strings.NewReplacer(
		"arn:aws:elasticloadbalancing:us-east-1:123456789012:", "", "00000000-0000-4000-8000-00000000", "").Replace(b.String())
}
