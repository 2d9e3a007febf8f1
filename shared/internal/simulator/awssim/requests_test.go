package awssim

import (
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func durations(all []Period) []time.Duration { return convert(all, Period.Duration) }

func TestARequestTakesTheFirstRuleThatItMeets(t *testing.T) {
	w := setUpTraffic(t)
	s := w.newSite()
	for i, conditions := range [][]Condition{
		append(when(PathField, "/api", "/api/*"), when(MethodField, "POST")...),
		when(PathField, "/api/*", "/v?"),
		when(HostField, "*.example.com"),
		{{Field: HeaderField, Header: "X-Canary", Values: []string{"y*s"}}},
		when(SourceField, "10.0.0.0/8"),
	} {
		require.NoError(t, w.CreateRule(s.listener, ListenerRule{Priority: int32(i + 1), Conditions: conditions}))
	}
	for _, c := range []struct {
		request Request
		rule    int32
	}{
		{Request{}, 0}, {Request{Path: "/api?a=1", Method: "POST"}, 1}, {Request{Path: "/api"}, 0}, {Request{Path: "/api/a/b", Host: "a.example.com"}, 2},
		{Request{Path: "/API/a"}, 0}, {Request{Path: "/v1"}, 2}, {Request{Path: "/v"}, 0}, {Request{Host: "a.b.Example.com:443"}, 3}, {Request{Host: "example.com"}, 0},
		{Request{Headers: map[string]string{"x-canary": "YES"}}, 4}, {Request{Source: netip.MustParseAddr("10.1.2.3")}, 5},
	} {
		assert.Equal(t, c.rule, w.traffic.Send(Endpoint{s.alb, 443}, c.request).Rule, "%+v", c.request)
	}
}

func TestAParkedRuleHasItsGroupCheckedButNotReached(t *testing.T) {
	w := setUpTraffic(t)
	s, api := w.newSite(), w.newGroup("api", Shape{Protocol: "HTTP"})
	require.NoError(t, w.add(s.group, w.instance))
	require.NoError(t, w.add(api, w.second))
	probe := w.traffic.Watch(Endpoint{s.alb, 443}, Request{Path: "/api"})
	require.NoError(t, w.CreateRule(s.listener, ListenerRule{Priority: 1, Conditions: when(SourceField, "192.0.2.0/32"), Route: Route{Group: api}}))
	w.pass(checks)
	assert.Empty(t, w.traffic.Group(api).Reached)
	require.NoError(t, w.ModifyRule(s.listener, ListenerRule{Priority: 1, Conditions: when(PathField, "/api")}))
	assert.Equal(t, map[string]float64{api: 1}, w.traffic.Send(probe.Endpoint, probe.Request).Groups)
	w.pass(time.Hour)
	assert.Empty(t, probe.Outages())
	assert.Empty(t, w.traffic.Group(api).ReachedUnhealthy)

	require.NoError(t, w.DeleteRule(s.listener, 1))
	require.NoError(t, w.CreateRule(s.listener, ListenerRule{Priority: 1, Conditions: when(PathField, "/api"), Route: Route{Group: api}}))
	w.pass(time.Hour)
	assert.Equal(t, []time.Duration{checks}, durations(probe.Failures()), "a group that is attached again starts from initial")
	assert.Equal(t, []time.Duration{checks}, durations(w.traffic.Group(api).ReachedUnhealthy))
	assert.Empty(t, w.traffic.Outages(probe.Endpoint), "the plain request does not meet the rule")
}

func TestAMaintenancePageIsAnOutageButNoFailure(t *testing.T) {
	w := setUpTraffic(t)
	s := w.newSite()
	e := Endpoint{s.alb, 443}
	require.NoError(t, w.add(s.group, w.instance))
	w.pass(checks)
	require.NoError(t, w.ModifyListener(s.listener, Route{FixedResponse: "503"}))
	assert.Equal(t, Destination{FixedResponse: "503"}, w.traffic.Send(e, Request{}))
	w.pass(time.Hour)
	require.NoError(t, w.ModifyListener(s.listener, Route{Group: s.group}))
	w.pass(time.Hour)
	assert.Equal(t, []time.Duration{time.Hour + checks}, durations(w.traffic.Outages(e)))
	assert.Equal(t, []time.Duration{checks}, durations(w.traffic.Plain(e).Failures()))
}

func TestARedirectIsFollowedOnItsOwnHost(t *testing.T) {
	w := setUpTraffic(t)
	s := w.newSite()
	for i, to := range []Redirect{{Path: "/9/#{path}"}, {Path: "/2/again"}, {Host: "www.example.com"}} {
		to.Status = "HTTP_301"
		require.NoError(t, w.CreateRule(s.listener, ListenerRule{Priority: int32(i + 1), Route: Route{Redirect: to}}))
	}
	require.NoError(t, w.CreateRule(s.listener, ListenerRule{Priority: 9}))
	send := func(path string) Destination { return w.traffic.Send(Endpoint{s.alb, 443}, Request{Path: path}) }
	assert.Equal(t, Destination{Rule: 1, Redirected: true, FixedResponse: "403", Answered: 1}, send("/1/a"))
	assert.Equal(t, Destination{Rule: 2, Redirected: true, Failed: 1}, send("/2/a"))
	assert.Equal(t, Destination{Rule: 3, Redirected: true, Answered: 1}, send("/3/a"))
}

// withGreen adds a group that has one target to the NLB's action, at weight 0.
func (w watched) withGreen(t *testing.T) string {
	green := w.newGroup("green", Shape{Protocol: "TCP"})
	require.NoError(t, w.add(green, w.second))
	require.NoError(t, w.ModifyListener(w.forwarder, weights(w.tg, 1, green, 0)))
	return green
}

func TestAnNLBMayOrMayNotCheckAGroupWithNoWeight(t *testing.T) {
	for skips, states := range map[bool][]string{false: {Healthy, Healthy}, true: {Unused, Initial}} {
		w := setUpTraffic(t)
		w.NLBSkipsWeightZero = skips
		green := w.withGreen(t)
		w.pass(time.Hour)
		seen := w.states(green)
		require.NoError(t, w.ModifyListener(w.forwarder, weights(w.tg, 1, green, 1)))
		assert.Equal(t, states, append(seen, w.states(green)...))
	}
}

func TestAnUnhealthyGroupWithdrawsAnNLBsZones(t *testing.T) {
	w := setUpTraffic(t)
	green := w.withGreen(t)
	w.pass(time.Hour)
	assert.Equal(t, []time.Duration{checks}, durations(w.traffic.Group(green).Withdrawals))
	assert.Len(t, w.traffic.Withdrawals(w.nlb), 1)

	w = setUpTraffic(t)
	require.NoError(t, w.SetAttributes(w.withGreen(t), map[string]string{"target_group_health.dns_failover.minimum_healthy_targets.count": "off"}))
	w.pass(time.Hour)
	assert.Empty(t, w.traffic.Withdrawals(w.nlb))

	w = setUpTraffic(t)
	w.NLBFailoverSkipsWeightZero = true
	w.withGreen(t)
	w.pass(time.Hour)
	assert.Empty(t, w.traffic.Withdrawals(w.nlb))
}

func TestOnlyAFallToWeightZeroClosesConnections(t *testing.T) {
	w := setUpTraffic(t)
	green := w.withGreen(t)
	for _, route := range []Route{{Group: green}, weights(w.tg, 1, green, 9), weights(w.tg, 0, green, 1), weights(w.tg, 0, green, 2)} {
		require.NoError(t, w.ModifyListener(w.forwarder, route))
	}
	assert.Equal(t, []string{w.tg}, convert(w.traffic.Closures(), func(c Closure) string { return c.Group }))
}

func TestAGroupThatHasLeftGetsRequestsUntilTheChangeHasSpread(t *testing.T) {
	for name, remove := range map[string]func(watched) error{
		"deleted": func(w watched) error { return w.DeleteGroup(w.tg) },
		"emptied": func(w watched) error { return w.Deregister(w.tg, TargetID{ID: w.instance}, TargetID{ID: w.second}) },
	} {
		w := setUpTraffic(t)
		w.PropagationDelay = 75 * time.Second
		green := w.withGreen(t)
		w.pass(time.Hour)
		require.NoError(t, w.ModifyListener(w.forwarder, Route{Group: green}))
		w.pass(time.Minute)
		assert.Equal(t, Destination{Groups: map[string]float64{w.tg: 0.5, green: 0.5}, Answered: 1}, w.traffic.Send(w.port80, Request{}))
		require.NoError(t, remove(w))
		w.pass(time.Hour)
		assert.Equal(t, []time.Duration{15 * time.Second}, durations(w.traffic.Outages(w.port80)), name)
		assert.False(t, w.traffic.Group(w.tg).Reached[0].Ongoing)
	}
}
