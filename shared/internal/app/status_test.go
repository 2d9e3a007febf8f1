package app_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// A live status is a dry run, so it cannot meet these problems itself.
func TestLiveStatusKeepsTheProblemsThatOnlyAWriteShows(t *testing.T) {
	for reason, cause := range map[api.Reason]func(*awssim.AWS){
		api.Refused:      func(a *awssim.AWS) { a.Certificates = nil },
		api.Quota:        func(a *awssim.AWS) { a.Quotas.Listeners = 1 },
		api.AccessDenied: func(a *awssim.AWS) { a.Inject(awssim.Rule{Fault: awssim.Denied, Calls: "CreateListener"}) },
	} {
		t.Run(string(reason), func(t *testing.T) {
			w := newWorld(t)
			w.AWS.Certificates = []string{certificate}
			arn := w.balancer("api", nil)
			w.settle()
			cause(w.AWS)
			require.NoError(t, w.AWS.Tag(arn, map[string]string{api.TagListener + "443": "certificate=" + certificate}))
			w.settle()

			resources := w.ask(api.Request{Status: true, LoadBalancers: []string{arn}}).Resources
			require.Len(t, resources, 1)
			assert.Equal(t, []api.Reason{reason}, reasons(resources[0].Problems))
			assert.Zero(t, w.calls("elb-writes"))
		})
	}
}

func TestLiveStatusTellsThatProblemsCannotBePublished(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.settle()
	w.AWS.Inject(awssim.Rule{Fault: awssim.Denied, Calls: "PutEvents"})
	require.NoError(t, w.AWS.Tag(arn, map[string]string{api.TagMinHealthy: "lots"}))
	w.settle()

	live := w.ask(api.Request{Status: true, LoadBalancers: []string{arn}}).Resources[0]
	assert.Equal(t, []api.Reason{api.InvalidDeclaration, api.AccessDenied}, reasons(live.Problems))
}

func TestAReplayListsAHeldListenerWhileATagIsInvalid(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.instance("web")
	w.settle()
	require.NoError(t, w.AWS.Tag(arn, map[string]string{api.TagListener + "80": "target-type=ip"}))
	w.settle()
	require.NoError(t, w.AWS.Tag(arn, map[string]string{api.TagMinHealthy: "lots"}))

	report := w.ask(api.Request{LoadBalancers: []string{arn}})
	assert.Equal(t, []api.Reason{api.InvalidDeclaration, api.ReplacementRequired}, reasons(report.Problems))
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
