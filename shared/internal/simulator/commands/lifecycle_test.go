package commands

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

func TestTheCommandShowsWhatAutoScalingIsDoing(t *testing.T) {
	e := newEmbedded(t, "")
	e.AWS.LifecycleHooks["fleet"] = []awssim.LifecycleHook{{Hook: model.Hook{Name: "elbsync-drain", Timeout: time.Minute}}}
	instance := awssim.Instance{State: awssim.Running, Tags: map[string]string{"role": "web"}}
	member, err := e.AWS.LaunchIn("fleet", instance, false)
	require.NoError(t, err)
	warm, err := e.AWS.LaunchIn("fleet", instance, true)
	require.NoError(t, err)
	e.Run(2 * time.Minute)

	assert.Regexp(t, `warning +hooks +the hook elbsync-drain of fleet times out after 1m0s, and \S+ drains for 5m0s`, e.run(exitOK, "doctor").out)
	assert.Regexp(t, `NotInService +its state in Auto Scaling is Warmed:Running`, e.run(exitOK, "explain", warm.ID).out)

	require.NoError(t, e.AWS.ScaleIn(member.ID))
	e.Run(time.Minute)
	waits := `in a hook +` + member.ID + ` +Terminating:Wait for \S+ \(\S+ is draining in web-80`
	assert.Regexp(t, waits, e.run(exitOK, "status", "web").out)
	assert.Regexp(t, waits, e.run(exitOK, "explain", member.ID).out)
	assert.ElementsMatch(t, []string{member.ID, warm.ID}, e.report("status", "web").Resources[0].NotInService)

	e.AWS.Inject(awssim.Rule{Fault: awssim.Hang, Calls: "auto-scaling"})
	assert.Contains(t, e.run(exitRefused, "drain", e.ids[0]).log, "autoscaling.us-east-1.amazonaws.com")
}
