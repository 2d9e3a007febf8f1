// Package lifecycle runs generated histories of Auto Scaling, drains and names against the real handlers.
// docs/simulation-testing.md explains it.
package lifecycle

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/elbsync/elbsync/shared/internal/simulator/histories/seeded"
)

func TestMain(m *testing.M) { os.Exit(seeded.Run(m)) }

// The situations that a run must bring about, or its checks would prove nothing.
const (
	drainedThenLetGo = "a termination hook was completed after a drain"
	healthyThenLetIn = "a launch hook was completed after health checks"
	hookWithoutEvent = "a hook was completed although its event was lost"
	killedAtAHook    = "a function was killed at a call about a hook"
	backFromThePool  = "an instance that had returned to the pool was registered again"
	drainGranted     = "a drain of a healthy instance was granted"
	drainRefused     = "a drain was refused"
	aliasMade        = "an alias was made"
	aliasMoved       = "an alias moved"
	aliasDeleted     = "an alias was deleted"
	strangerMet      = "a declared name had a stranger's record"
)

var situations = []string{
	drainedThenLetGo, healthyThenLetIn, hookWithoutEvent, killedAtAHook, backFromThePool,
	drainGranted, drainRefused, aliasMade, aliasMoved, aliasDeleted, strangerMet,
}

func TestHistories(t *testing.T) {
	t.Run("lifecycle", func(t *testing.T) {
		played, counts := 0, map[string]int{}
		rapid.Check(t, func(t *rapid.T) {
			h := histories.Draw(t, "history")
			w := play(h, nil)
			if w.violation != "" {
				t.Log(timeline(h))
				t.Fatal(w.violation)
			}
			played++
			for situation := range w.seen {
				counts[situation]++
			}
		})
		for _, situation := range situations {
			t.Logf("%5d of %d: %s", counts[situation], played, situation)
			assert.True(t, counts[situation] > 0 || played < seeded.DefaultHistories, "in no history %s", situation)
		}
	})
}

func TestAHistoryReplaysExactly(t *testing.T) {
	for seed := range 10 {
		first := timeline(histories.Example(seed)).String()
		assert.Contains(t, first, "RegisterTargets")
		assert.Equal(t, first, timeline(histories.Example(seed)).String(), "seed %d", seed)
	}
}

// A timeline plays its history again when it is printed, so that passing and shrinking pay nothing for it.
type timeline history

func (t timeline) String() string {
	var b strings.Builder
	play(history(t), &b)
	return "timeline, in seconds:\n" + strings.ReplaceAll(b.String(), "arn:aws:elasticloadbalancing:us-east-1:123456789012:", "")
}
