package awssim

import (
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
)

// checks is how long the default health check takes to reach a verdict, or to notice a stop.
const checks = time.Minute

// watched is a fixture whose group has two healthy instances.
type watched struct {
	fixture
	traffic *Traffic
	port80  Endpoint
	second  string
}

func setUpTraffic(t *testing.T) watched {
	f := setUp()
	w := watched{f, f.WatchTraffic(), Endpoint{f.nlb, 80}, must(f.Launch(Instance{State: Running})).ID}
	require.NoError(t, w.add(w.tg, w.instance, w.second))
	w.pass(checks)
	require.Equal(t, 100, w.percent(w.port80))
	return w
}

func (w watched) percent(e Endpoint) int { return int(100 * w.traffic.Share(e)) }

func TestAStoppedInstanceLosesItsShareUntilHealthChecksNotice(t *testing.T) {
	for _, targetType := range []string{"instance", "ip"} {
		w := setUpTraffic(t)
		group, e := w.newGroup("other", Shape{Protocol: "TCP", TargetType: targetType}), Endpoint{w.nlb, 81}
		for _, in := range w.Instances() {
			require.NoError(t, w.add(group, map[string]string{"instance": in.ID, "ip": in.Interfaces[0].IPv4}[targetType]))
		}
		must(w.CreateListener(Listener{Balancer: w.nlb, Port: 81, Route: Route{Group: group}}))
		w.pass(checks)
		stopped := w.Clock.Now()
		require.NoError(t, w.Stop(w.second))
		assert.Equal(t, 50, w.percent(e))
		w.pass(time.Hour)
		want := Outage{Start: stopped, End: stopped.Add(checks), Cause: Cause{Kind: InstanceChange, What: Stopping, Resource: w.second}}
		assert.Equal(t, []Outage{want}, w.traffic.Outages(e), targetType)
	}
}

func TestATerminatedInstanceStopsLosingRequestsWhenItLeavesTheGroup(t *testing.T) {
	w := setUpTraffic(t)
	require.NoError(t, w.Terminate(w.second))
	w.pass(time.Hour)
	assert.Equal(t, []time.Duration{w.StopTime + terminatedListed}, durations(w.traffic.Outages(w.port80)))
}

func TestADrainBeforeAStopLosesNothing(t *testing.T) {
	w := setUpTraffic(t)
	require.NoError(t, w.Deregister(w.tg, TargetID{ID: w.second}))
	require.NoError(t, w.Stop(w.second))
	w.pass(time.Hour)
	assert.Empty(t, w.traffic.Outages(w.port80))
}

func TestAGroupWithNoHealthyTargetFailsOpen(t *testing.T) {
	w := setUpTraffic(t)
	require.NoError(t, w.SetHealthCheck(w.tg, HealthCheck{Port: "81"}))
	require.NoError(t, w.Serve(w.second, []int32{}))
	assert.Equal(t, 100, w.percent(w.port80), "the healthy target gets every request")
	require.NoError(t, w.Serve(w.instance, []int32{80}))
	assert.Equal(t, 50, w.percent(w.port80), "both get requests, and one answers")
	require.NoError(t, w.add(w.tg, must(w.Launch(Instance{State: Running, Zone: Region + "f"})).ID))
	assert.Equal(t, 50, w.percent(w.port80), "an unused target gets none")
	require.NoError(t, w.add(w.tg, must(w.Launch(Instance{State: Running, Serves: []int32{81}})).ID))
	assert.Equal(t, 33, w.percent(w.port80), "an initial target gets its share")

	verdict := w.Clock.Now().Add(checks - w.Latency/2)
	w.pass(time.Hour)
	changes := w.traffic.Changes(w.port80)
	assert.Equal(t, ShareChange{w.port80, verdict, 1.0 / 3, 0, Cause{Kind: TimePassing}}, changes[len(changes)-1],
		"the new target passes its health check, takes every request and answers none")
}

func TestAClassicLoadBalancerDoesNotFailOpen(t *testing.T) {
	w := setUpTraffic(t)
	e := Endpoint{must(w.CreateBalancer(Balancer{Name: "old", Kind: api.KindClassic})).ARN, ClassicPort}
	require.NoError(t, w.Register(e.Balancer, TargetID{ID: w.instance}))
	assert.Zero(t, w.percent(e))
	w.pass(checks)
	assert.Equal(t, 100, w.percent(e))
	assert.Empty(t, w.traffic.Outages(e), "the time before the first answer is no outage")
}

func TestALoadBalancerAnswersOnlyWhileItIsActive(t *testing.T) {
	w := setUpTraffic(t)
	w.ProvisioningTime = time.Minute
	b := must(w.CreateBalancer(Balancer{Name: "alb", Kind: api.KindApplication}))
	must(w.CreateListener(Listener{Balancer: b.ARN, Port: 80, Route: Route{Protocol: "HTTP", FixedResponse: "200"}}))
	w.pass(time.Hour)
	require.NoError(t, w.DeleteBalancer(b.ARN))
	e := Endpoint{b.ARN, 80}
	assert.Equal(t, []ShareChange{
		{e, b.ActiveAt, 0, 1, Cause{Kind: TimePassing}},
		{e, w.Clock.Now(), 1, 0, Cause{Kind: OtherCall, What: "DeleteLoadBalancer", Resource: b.ARN}},
	}, w.traffic.Changes(e))
	assert.Equal(t, []Endpoint{e, w.port80}, w.traffic.Endpoints())
}

func TestAnOutageNamesTheCallThatBeganIt(t *testing.T) {
	w := setUpTraffic(t)
	invoked, invocation := w.Begin(time.Minute)
	must(w.sdk.ELB.DeleteListener(invoked, &elb.DeleteListenerInput{ListenerArn: &w.forwarder}))
	w.pass(time.Minute)
	outages := w.traffic.Outages(w.port80)
	require.Len(t, outages, 1)
	assert.True(t, outages[0].Ongoing)
	assert.Equal(t, time.Minute+w.Latency/2, outages[0].Duration())
	assert.Equal(t, OwnCall, outages[0].Cause.Kind)
	assert.Equal(t, "DeleteListener", outages[0].Cause.What)
	assert.Equal(t, invocation.ID, outages[0].Cause.Call.Invocation)
}

func TestAChangeThatIsUndoneAtTheSameMomentIsNoOutage(t *testing.T) {
	w := setUpTraffic(t)
	// A second listener keeps the group in use, so that its targets are not checked afresh.
	must(w.CreateListener(Listener{Balancer: w.nlb, Port: 81, Route: Route{Group: w.tg}}))
	require.NoError(t, w.DeleteListener(w.forwarder))
	must(w.CreateListener(Listener{Balancer: w.nlb, Port: 80, Route: Route{Group: w.tg}}))
	assert.Empty(t, w.traffic.Outages(w.port80))
}

func TestEachKindOfActionHasItsShare(t *testing.T) {
	w := setUpTraffic(t)
	s := w.newSite()
	empty := w.newGroup("empty", Shape{Protocol: "HTTP"})
	require.NoError(t, w.add(s.group, w.instance))
	plain := must(w.CreateListener(Listener{Balancer: s.alb, Port: 80, Route: Route{Group: s.group}})).ARN
	to := func(protocol, port string) Route {
		return Route{Redirect: Redirect{Protocol: protocol, Port: port, Status: "HTTP_301"}}
	}
	must(w.CreateListener(Listener{Balancer: s.alb, Port: 81, Route: Route{Protocol: "HTTP", Redirect: to("HTTP", "80").Redirect}}))
	w.pass(checks)
	for _, c := range []struct {
		route   Route
		percent int
	}{
		{to("HTTPS", "443"), 100}, {to("HTTPS", "433"), 0}, {to("HTTP", "443"), 0}, {to("HTTP", "81"), 0},
		{Route{FixedResponse: "404"}, 100}, {Route{FixedResponse: "503"}, 0},
		{Route{Weighted: []WeightedGroup{{s.group, 3}, {empty, 1}}}, 75},
		{Route{Weighted: []WeightedGroup{{s.group, 1}, {empty, 0}}}, 100},
	} {
		require.NoError(t, w.ModifyListener(plain, c.route))
		assert.Equal(t, c.percent, w.percent(Endpoint{s.alb, 80}), c.route.String())
		assert.Equal(t, c.percent, w.percent(Endpoint{s.alb, 81}), "through a redirect: %s", c.route)
	}
}
