//go:build e2e

package e2e_test

import (
	"testing"
	"time"

	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These test the corrections to moto's Auto Scaling and EC2, with hooks that are not elbsync's.

const noAction = "ValidationError: No active Lifecycle Action found"

func TestMotoHoldsAnInstanceInEveryHook(t *testing.T) {
	w := newWorld(t)
	lenient := launchHook("second")
	lenient.DefaultResult = new("CONTINUE")
	g := w.createScalingGroup("held", 1, launchHook("first"), lenient, terminationHook("backup"), terminationHook("logs"))
	id := g.await(1, pendingWait)[0]
	assert.ErrorContains(t, g.complete("backup", id, "CONTINUE"), noAction)
	require.NoError(t, g.complete("first", id, "CONTINUE"))
	assert.ErrorContains(t, g.heartbeat("first", id), noAction)

	require.NoError(t, w.AgeLifecycleActions(w.ctx, 40*time.Minute))
	require.NoError(t, g.heartbeat("second", id))
	require.NoError(t, w.AgeLifecycleActions(w.ctx, 40*time.Minute))
	assert.Equal(t, pendingWait, g.states()[id], "the heartbeat started the timeout again")
	require.NoError(t, w.AgeLifecycleActions(w.ctx, 40*time.Minute))
	assert.Equal(t, []string{id}, g.await(1, inService))

	g.resize(0)
	assert.Equal(t, terminatingWait, g.states()[id])
	assert.Equal(t, ec2types.InstanceStateNameRunning, w.describe(id).State.Name)
	require.NoError(t, g.complete("backup", id, "ABANDON"))
	assert.Empty(t, g.states(), "abandoning cuts the other hook short")
	assert.Contains(t, w.log.String(), id+" is terminated")

	g.resize(1)
	abandoned := g.await(1, pendingWait)
	require.NoError(t, w.AgeLifecycleActions(w.ctx, time.Hour))
	assert.Equal(t, abandoned, g.await(1, terminatingWait), "a launch hook abandons by default")
}

func TestMotoHasWarmPoolsAndStandby(t *testing.T) {
	w := newWorld(t)
	g := w.createScalingGroup("pooled", 0, launchHook("join"), terminationHook("leave"))
	g.addWarmPool(1)
	id := g.await(1, warmedWait)[0]
	require.NoError(t, g.complete("join", id, "CONTINUE"))
	g.await(1, warmedRunning)

	g.resize(1)
	assert.Equal(t, map[string]string{id: pendingWait}, g.states())
	require.NoError(t, g.complete("join", id, "CONTINUE"))
	g.resize(0)
	assert.Equal(t, map[string]string{id: warmedWait}, g.states())
	require.NoError(t, g.complete("leave", id, "CONTINUE"))
	assert.Equal(t, map[string]string{id: warmedRunning}, g.states())
	assert.Contains(t, w.log.String(), id+", from AutoScalingGroup to WarmPool: EC2 Instance Terminate Successful")

	g.resize(1)
	require.NoError(t, g.complete("join", id, "CONTINUE"))
	g.enterStandby(id)
	assert.Equal(t, "Standby", g.states()[id])
	g.exitStandby(id)
	assert.Equal(t, inService, g.states()[id])
	assert.Contains(t, w.log.String(), "CloudTrail records ExitStandby")
}

func TestMotoRefreshesThroughBothHooks(t *testing.T) {
	w := newWorld(t)
	g := w.createScalingGroup("refreshed", 1)
	old := g.await(1, inService)[0]
	g.addHooks(launchHook("join"), terminationHook("leave"))

	g.startRefresh()
	next := g.await(1, pendingWait)[0]
	assert.Equal(t, inService, g.states()[old])
	require.NoError(t, g.complete("join", next, "CONTINUE"))
	assert.Equal(t, []string{old}, g.await(1, terminatingWait))
	assert.Equal(t, scalingtypes.InstanceRefreshStatusInProgress, g.refreshStatus())
	require.NoError(t, g.complete("leave", old, "CONTINUE"))
	assert.Equal(t, scalingtypes.InstanceRefreshStatusSuccessful, g.refreshStatus())
	assert.Equal(t, map[string]string{next: inService}, g.states())
}

func TestMotoCanShowTagsLate(t *testing.T) {
	w := newWorld(t)
	id := w.launch(1, web)[0]
	require.NoError(t, w.LagTags(w.ctx, time.Hour))
	w.tagInstances(tags{"team": "shop"}, id)
	assert.Len(t, w.describe(id).Tags, 1)

	require.NoError(t, w.LagTags(w.ctx, time.Second))
	w.tagInstances(tags{"colour": "blue"}, id)
	eventually(w, "tags", 3, func() int { return len(w.describe(id).Tags) })
}
