package app_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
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

func TestAWaitThatNeverEndsBecomesAProblem(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.instance("web")
	w.settle()
	require.NoError(t, w.AWS.Tag(arn, map[string]string{api.TagListener + "80": "target-port=8080 health-interval=300"}))
	w.Sweeping = true
	for i := range 9 { // there is always a new target that is still being checked
		w.instance("web")
		w.Run(4 * time.Minute)
		if i == 5 {
			assert.Empty(t, w.ask(api.Request{Status: true}).Problems)
		}
	}
	assert.Equal(t, []api.Reason{api.Waiting}, reasons(w.ask(api.Request{Status: true}).Problems))

	w.Run(20 * time.Minute)
	assert.Empty(t, w.ask(api.Request{Status: true}).Problems)
}

func TestStatusAndExplain(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	in, near := w.instance("web"), w.instance("Web")
	drained, err := w.AWS.Launch(awssim.Instance{Tags: map[string]string{"role": "web", api.TagDrain: "true"}})
	require.NoError(t, err)
	w.settle()

	listed := w.ask(api.Request{Status: true})
	assert.Zero(t, w.calls("elb"))
	require.Len(t, listed.Resources, 1)
	assert.Equal(t, api.ReadinessReady, listed.Resources[0].Readiness)

	group := w.AWS.Groups()[0]
	groups := []api.Group{{ARN: group.ARN, Name: group.Name, Wanted: 1, Healthy: 1, Targets: []api.Target{
		{ID: in, Port: 80, Instance: in, Wanted: true, Ours: true, Health: "healthy"},
	}}}
	live := w.ask(api.Request{Status: true, TargetGroups: []string{group.Name}}).Resources
	require.Len(t, live, 1)
	assert.Equal(t, arn, live[0].ARN, "our group stands for its load balancer")
	assert.Equal(t, []api.Listener{{Port: 80, Protocol: "TCP", Exists: true, Group: group.Name}}, live[0].Listeners)
	assert.Equal(t, groups, live[0].Groups)
	assert.Equal(t, []string{drained.ID}, live[0].Drained)

	explained := w.ask(api.Request{Explain: true, Instances: []string{in, near}})
	assert.Equal(t, []api.Verdict{
		{Instance: in, Resource: arn, Name: "api", Group: group.Name, Wanted: true},
		{Instance: near, Resource: arn, Name: "api", NearMiss: true, Reason: api.TagMismatch, Message: `role is "Web", wanted "web"`},
	}, explained.Verdicts)
	require.Len(t, explained.Resources, 1)
	assert.Equal(t, groups, explained.Resources[0].Groups)
	assert.Zero(t, w.calls("writes"))
}
