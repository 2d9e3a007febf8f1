package stack

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/elbsync/elbsync/shared/internal/readiness"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// stepRetries is the MaxAttempts of infra/elbsync/readiness.asl.json.
const stepRetries = 22

// execute is the state machine. Its waits are timers, so a run that never ends holds no goroutine.
func (r *Stack) execute(e *awssim.Execution) {
	r.busy++
	r.step(e, []byte(cmp.Or(e.State, e.Input)), 0, 0)
}

func (r *Stack) step(e *awssim.Execution, input []byte, wait time.Duration, failures int) {
	check := func() {
		var state readiness.State
		switch output, err := r.Replay(settings.DNSCheck, input); {
		case err != nil && failures < stepRetries:
			r.step(e, input, min(2*time.Second<<failures, time.Minute), failures+1)
		case err != nil, json.Unmarshal(output, &state) != nil, state.Done:
			e.Ended = true
			r.busy--
		default:
			r.step(e, output, time.Duration(state.WaitSeconds)*time.Second, 0)
		}
	}
	r.Clock.After(wait, func() { r.spawn(check) })
}
