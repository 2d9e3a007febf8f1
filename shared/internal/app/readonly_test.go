package app_test

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestTheSweepAnswersWhatWritesNothingAsReconcileDoes(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	id := w.instance("web")
	w.settle()
	for _, payload := range []string{
		`{"status": true}`, `{"loadBalancers": ["api"], "status": true}`, `{"loadBalancers": ["api"], "dryRun": true, "force": true}`,
		`{"instances": ["` + id + `"], "explain": true}`,
	} {
		want, err := w.Report(settings.Reconcile, []byte(payload))
		require.NoError(t, err)
		got, err := w.Report(settings.Sweep, []byte(payload))
		require.NoError(t, err)
		assert.Equal(t, want, got, payload)
	}
	for _, payload := range []string{`{"loadBalancers": ["api"]}`, `{"grantDrain": ["` + id + `"]}`, `{"pause": true}`, `{"force": true}`} {
		_, err := w.Report(settings.Sweep, []byte(payload))
		assert.ErrorContains(t, err, "send this payload to the reconcile function", payload)
	}
	assert.Zero(t, w.calls("writes"))
}

func TestExplainFindsInstancesByAddressAndByName(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	launch := func(name string, interfaces ...awssim.Interface) string {
		instance, err := w.AWS.Launch(awssim.Instance{State: awssim.Running, Tags: map[string]string{"role": "web", "Name": name}, Interfaces: interfaces})
		require.NoError(t, err)
		return instance.ID
	}
	first := launch("web", awssim.Interface{IPv4: "10.0.0.5"}, awssim.Interface{IPv4: "10.0.0.6", IPv6: "2001:db8::1"})
	second, starred, replaced := launch("web"), launch("w*"), launch("web")
	require.NoError(t, w.AWS.Terminate(replaced))
	w.settle()

	for name, want := range map[string][]string{
		"10.0.0.5": {first}, "10.0.0.6": {first}, "2001:DB8:0::1": {first}, "web": {first, second}, "w*": {starred},
	} {
		report := w.ask(api.Request{Instances: []string{name}, Explain: true})
		assert.ElementsMatch(t, want, lo.Map(report.Verdicts, func(v api.Verdict, _ int) string { return v.Instance }), name)
		assert.NotEmpty(t, report.Names[want[0]], name)
	}
	report := w.ask(api.Request{Instances: []string{"10.9.9.9"}, Explain: true})
	assert.Equal(t, []api.Reason{api.NotFound}, reasons(report.Skipped))
	assert.Equal(t, "w*", w.ask(api.Request{LoadBalancers: []string{"api"}, Status: true}).Names[starred])
}
