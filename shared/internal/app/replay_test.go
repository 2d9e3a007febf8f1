package app_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestEverySampleGetsAReport(t *testing.T) {
	samples, err := filepath.Glob("../../../events/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, samples)
	w := newWorld(t)
	for _, sample := range samples {
		payload, err := os.ReadFile(sample)
		require.NoError(t, err)
		_, err = w.Report(settings.Reconcile, payload)
		if err != nil {
			require.ErrorContains(t, err, "sweep", sample)
			_, err = w.Report(settings.Sweep, payload)
		}
		require.NoError(t, err, sample)
	}
}

func TestAPayloadForAnotherFunctionNamesIt(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		function      settings.Function
		payload, want string
	}{
		{settings.Register, `{"loadBalancers":["api"]}`, "ReconcileFunction"},
		{settings.Sweep, `{"loadBalancers":["api"]}`, "ReconcileFunction"},
		{settings.Sweep, `{"force":true}`, "ReconcileFunction"},
		{settings.Reconcile, `{}`, "SweepFunction"},
		{settings.DNSCheck, `{}`, "reconcile function"},
		{settings.Reconcile, `{"key1":"value1"}`, `"instances"`},
	} {
		_, err := w.Replay(c.function, []byte(c.payload))
		require.ErrorContains(t, err, c.want, c.payload)
	}
	assert.Empty(t, w.AWS.Calls)
}

func TestAnEmptyReportHasEveryList(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	w.settle()
	answer, err := w.Replay(settings.Reconcile, []byte(`{"loadBalancers":"api"}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"dryRun":false,"changes":[],"skipped":[],"problems":[]}`, string(answer))
}

func TestADryRunWritesNothingAndForetellsTheRealOne(t *testing.T) {
	w := newWorld(t)
	w.HoldEvents()
	w.balancer("api", map[string]string{api.TagListener + "80": "attribute.preserve_client_ip.enabled=false"})
	w.balancer("typo", map[string]string{api.TagListener + "80": "protocl=TCP"})
	w.instance("web")
	w.Run(time.Minute)

	dry := w.ask(api.Request{LoadBalancers: []string{"api", "typo"}, DryRun: true})
	swept, err := w.Report(settings.Sweep, []byte(`{"dryRun":true}`))
	require.NoError(t, err)
	assert.Zero(t, w.calls("writes"))
	assert.Empty(t, w.AWS.Table.Items())
	assert.NotContains(t, w.log.String(), "_aws", "nor a metric")
	assert.True(t, dry.DryRun)
	assert.Equal(t, dry, swept)

	applied := w.ask(api.Request{LoadBalancers: []string{"api", "typo"}})
	assert.Equal(t, []string{"CreateTargetGroup", "ModifyTargetGroupAttributes", "RegisterTargets", "CreateListener", "StartExecution"}, actions(applied))
	assert.Equal(t, actions(applied), actions(dry))
	assert.Equal(t, applied.Problems, dry.Problems)
}

func TestAMixedReportListsOnlyWhatWasDoneAsChanges(t *testing.T) {
	w := newWorld(t)
	w.balancer("live", nil)
	w.balancer("trial", map[string]string{api.TagEnabled: "observe"})
	w.settle()
	w.HoldEvents()

	report := w.ask(api.Request{Instances: []string{w.instance("web")}})
	assert.False(t, report.DryRun)
	assert.Equal(t, []string{"RegisterTargets"}, actions(report))
	assert.Equal(t, []api.Reason{api.Observed}, reasons(report.Skipped))
	assert.True(t, w.ask(api.Request{LoadBalancers: []string{"trial"}}).DryRun)
}

func TestAReplayedInstanceThatJoinsNothingGetsItsReason(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	w.balancer("idle", map[string]string{api.TagEnabled: "false", api.TagMatch + "role": "batch"})
	stopped := w.instance("web")
	require.NoError(t, w.AWS.Stop(stopped))
	elsewhere, err := w.AWS.Launch(awssim.Instance{State: awssim.Running, VPC: "vpc-other", Tags: map[string]string{"role": "web"}})
	require.NoError(t, err)
	cases := map[string]api.Reason{
		"i-0123456789abcdef0": api.NotFound, stopped: api.NotRunning, elsewhere.ID: api.OtherVPC,
		w.instance("Web"): api.TagMismatch, w.instance("database"): api.TagMismatch, w.instance("batch"): api.NotEnabled,
	}
	w.settle()
	for id, reason := range cases {
		report := w.ask(api.Request{Instances: []string{id}})
		assert.Equal(t, []api.Reason{reason}, reasons(report.Skipped))
		assert.Empty(t, report.Changes)
	}
}

func TestAReplayHandsItsWaitingToTheQueue(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.instance("web")
	w.settle()
	w.HoldEvents()
	require.NoError(t, w.AWS.Tag(arn, map[string]string{api.TagListener + "80": "target-port=8080"}))

	report := w.ask(api.Request{LoadBalancers: []string{"api"}})
	assert.ElementsMatch(t, []api.Reason{api.RemovalHeld, api.Waiting}, reasons(report.Skipped))
	assert.Empty(t, report.Problems)
	assert.Len(t, w.registered(), 2)
	w.settle()
	assert.Len(t, w.registered(), 1)
}

func TestADeletedLoadBalancerIsCleanedUpByName(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.instance("web")
	w.settle()
	w.HoldEvents()
	require.NoError(t, w.AWS.DeleteBalancer(arn))
	w.Run(time.Minute)

	status := api.Request{Status: true, LoadBalancers: []string{"api"}}
	assert.True(t, w.ask(status).Resources[0].Gone)
	assert.Equal(t, []string{"DeleteTargetGroup"}, actions(w.ask(api.Request{LoadBalancers: []string{"api"}})))
	assert.Equal(t, []api.Reason{api.NotFound}, reasons(w.ask(status).Skipped))
	for _, item := range w.AWS.Table.Items() {
		assert.Equal(t, "meta", item.Partition)
	}
}
