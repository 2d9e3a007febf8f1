package app_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestAReadinessRunThatDiedIsStartedAgain(t *testing.T) {
	w := newWorld(t)
	w.AWS.Inject(awssim.Rule{Fault: awssim.Kill, Calls: "all", Function: settings.DNSCheck})
	arn := w.balancer("api", nil)
	w.instance("web")
	w.Run(30 * time.Minute)
	require.True(t, w.Idle(), "the state machine has used up its retries")
	require.Equal(t, 1, w.calls("StartExecution"))
	require.Empty(t, w.Published)

	w.AWS.Heal()
	w.Sweeping = true
	w.Run(45 * time.Minute)
	assert.Equal(t, 2, w.calls("StartExecution"))
	assert.Equal(t, []string{arn}, w.announced())
}

func TestARunThatOutlivesItsLoadBalancerLeavesNothingStored(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.Run(5 * time.Second)
	require.Equal(t, 1, w.calls("StartExecution"))
	require.NoError(t, w.AWS.DeleteBalancer(arn))
	w.settle()

	assert.Empty(t, w.Published)
	for _, item := range w.AWS.Table.Items() {
		assert.Equal(t, "meta", item.Partition)
	}
}

func TestTheSweepRestartsARunThatCouldNotAskForAPass(t *testing.T) {
	w := newWorld(t)
	w.Sweeping = true
	w.AWS.Inject(awssim.Rule{Fault: awssim.Hang, Calls: "sqs", Function: settings.DNSCheck})
	arn := w.balancer("api", nil)
	w.Run(5 * time.Second)
	w.AWS.ELBLag = time.Minute
	w.Run(30 * time.Second)
	w.AWS.ELBLag = 0
	w.Run(6 * time.Minute)

	assert.Equal(t, 2, w.calls("StartExecution"))
	assert.Equal(t, []string{arn}, w.announced())
}
