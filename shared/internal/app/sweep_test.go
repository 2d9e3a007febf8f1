package app_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestTheSweepChecksWhatItKnowsThoughDiscoveryFails(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	w.settle()
	w.HoldEvents()
	id := w.instance("web")
	w.AWS.Inject(awssim.Rule{Fault: awssim.Hang, Calls: "tagging"})

	_, err := w.Replay(settings.Sweep, []byte(`{}`))
	require.ErrorContains(t, err, "tagging.us-east-1.amazonaws.com")
	w.settle()
	assert.Equal(t, []string{id}, w.registered())
	assert.Zero(t, w.ask(api.Request{Status: true}).Sweep.LastRun, "it does not count as alive")
}

func TestTheSweepListsAnInstancesProblemOnEachResource(t *testing.T) {
	w := newWorld(t)
	w.balancer("one", nil)
	w.balancer("two", nil)
	_, err := w.AWS.Launch(awssim.Instance{Zone: awssim.Region + "c", Tags: map[string]string{"role": "web"}})
	require.NoError(t, err)
	w.settle()

	report, err := w.Report(settings.Sweep, []byte("{}"))
	require.NoError(t, err)
	assert.Equal(t, []api.Reason{api.ZoneNotEnabled, api.ZoneNotEnabled}, reasons(report.Problems))
}

func TestADrySweepSaysNothingOfGroupsThatAreAlreadyDeleted(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.settle()
	require.NoError(t, w.AWS.DeleteBalancer(arn))
	w.settle()

	report, err := w.Report(settings.Sweep, []byte(`{"dryRun":true}`))
	require.NoError(t, err)
	require.Len(t, report.Skipped, 1, "the Tagging API still lists the load balancer and its group")
	assert.Equal(t, arn, report.Skipped[0].Resource)
}
