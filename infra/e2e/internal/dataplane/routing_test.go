//go:build e2e

package dataplane

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/requests"
)

func to(group string) Action { return Action{Forward: []Share{{group, 1}}} }

func says(body string) Action { return Action{Respond: &Response{200, "text/plain", body}} }

func when(field string, values ...string) []Condition {
	return []Condition{{Field: field, Values: values}}
}

// fleets has the groups a and b, each with the instance of its name, and an empty group.
func fleets(protocol string, action Action, rules ...Rule) State {
	state := State{
		Listeners: []Listener{{Endpoint: front, Protocol: protocol, Rules: rules, Default: action}},
		Groups:    []Group{{Name: "empty", Protocol: protocol}},
	}
	for _, id := range []string{"a", "b"} {
		state.Groups = append(state.Groups, Group{id, protocol, []Target{{ID: id, Endpoint: Endpoint{id, 80}, HealthPort: 80}}})
		state.Instances = append(state.Instances, Instance{ID: id})
	}
	return state
}

var bothHealthy = Health{"a": true, "b": true}

func TestTheFirstRuleThatARequestMeetsApplies(t *testing.T) {
	const awkward = "it's 100% \"$HOME\" # \\\nback soon"
	p := start(t)
	reach(t, p, fleets("HTTP", to("a"),
		Rule{when("source-ip", "192.0.2.0/32"), says("parked")},
		Rule{when("query-string", "a"), says("not played")},
		Rule{when("path-pattern", "/api", "/api/*"), to("b")},
		Rule{when("path-pattern", "/api/late", "/v?.txt"), says("file")},
		Rule{when("host-header", "*.example.com"), says("host")},
		Rule{append(when("http-request-method", "PUT", "PURGE"), when("source-ip", "2001:db8::/32", "127.0.0.0/8")...), says("method")},
		Rule{[]Condition{{"http-header", "X-Beta", []string{"yes, pl*"}}}, says(awkward)},
		Rule{when("path-pattern", "/gone"), Action{Respond: &Response{Status: 410}}},
	), bothHealthy)
	for _, c := range []struct {
		requests.Request
		want string
	}{
		{requests.Request{URL: "/?a"}, "a:80"},
		{requests.Request{URL: "/api?x=1"}, "b:80"},
		{requests.Request{URL: "/api/late", Host: "www.example.com"}, "b:80"},
		{requests.Request{URL: "/apix"}, "a:80"},
		{requests.Request{URL: "/API"}, "a:80"},
		{requests.Request{URL: "/v1.txt"}, "file"},
		{requests.Request{URL: "/v1-txt"}, "a:80"},
		{requests.Request{Host: "WWW.example.com:80"}, "host"},
		{requests.Request{Host: "example.com"}, "a:80"},
		{requests.Request{Method: "PURGE"}, "method"},
		{requests.Request{Method: "PUT"}, "method"},
		{requests.Request{Header: http.Header{"X-Beta": {"Yes, please"}}}, awkward},
		{requests.Request{Header: http.Header{"X-Beta": {"no"}}}, "a:80"},
	} {
		c.URL = p.URLs()[front] + c.URL
		answer, err := requests.Send(c.Request)
		require.NoError(t, err)
		assert.Equal(t, c.want, answer.Target, "%+v", c.Request)
	}
	_, err := requests.Send(requests.Request{URL: p.URLs()[front] + "/gone"})
	assert.ErrorContains(t, err, "410")
}

func TestARedirectKeepsWhatItDoesNotName(t *testing.T) {
	redirect := func(host, path string) Action {
		return Action{Redirect: &Redirect{Protocol: "HTTPS", Port: 443, Host: host, Path: path, Query: "#{query}", Status: 301}}
	}
	state := fleets("HTTP", redirect("#{host}", "/#{path}"),
		Rule{when("host-header", "old.example.com"), redirect("www.example.com", "/#{path}")},
		Rule{when("host-header", "example.com"), redirect("www.#{host}", "/a%20b")},
	)
	state.Listeners = append(state.Listeners, Listener{
		Endpoint: Endpoint{front.Host, 443}, Protocol: "HTTPS", Rules: []Rule{{when("path-pattern", "/api"), to("b")}}, Default: to("a"),
	})
	p := start(t)
	reach(t, p, state, bothHealthy)
	for _, c := range []struct {
		host, path string
		want       requests.Answer
	}{
		{"", "/", requests.Answer{Target: "a:80", TLS: true}},
		{"", "/api", requests.Answer{Target: "b:80", TLS: true}},
		{"old.example.com", "/", requests.Answer{MovedTo: "https://www.example.com:443/"}},
		{"old.example.com", "/cart?item=1", requests.Answer{MovedTo: "https://www.example.com:443/cart?item=1"}},
		{"example.com", "/cart", requests.Answer{MovedTo: "https://www.example.com:443/a%20b"}},
	} {
		answer, err := requests.Send(requests.Request{URL: p.URLs()[front] + c.path, Host: c.host})
		require.NoError(t, err)
		assert.Equal(t, c.want, answer)
	}
}

func TestGroupsShareByWeightWhateverTheirHealth(t *testing.T) {
	for _, protocol := range []string{"TCP", "HTTP"} {
		t.Run(protocol, func(t *testing.T) {
			p := start(t)
			// A failed request counts under the empty name.
			count := func(shares ...Share) map[string]int {
				reach(t, p, fleets(protocol, Action{Forward: shares}), bothHealthy)
				counts := map[string]int{}
				for range 1000 {
					answer, _ := requests.Send(requests.Request{URL: p.URLs()[front]})
					counts[answer.Target]++
				}
				return counts
			}
			assert.Equal(t, map[string]int{"b:80": 1000}, count(Share{"a", 0}, Share{"b", 5}, Share{"empty", 0}))
			// The margin is over five standard deviations.
			assert.InDeltaMapValues(t, map[string]int{"a:80": 600, "b:80": 100, "": 300}, count(Share{"a", 6}, Share{"empty", 3}, Share{"b", 1}), 80)
		})
	}
}

func TestNewWeightsAndRulesLoseNeitherRequestsNorHealth(t *testing.T) {
	p := start(t)
	reach(t, p, fleets("HTTP", to("a")), bothHealthy)
	stream := requests.Start(t.Context(), requests.Request{URL: p.URLs()[front]})
	for stream.Tally().Sent < 100 {
		for _, state := range []State{
			fleets("HTTP", Action{Forward: []Share{{"a", 1}, {"b", 1}}}),
			fleets("HTTP", to("a"), Rule{when("path-pattern", "/*"), to("b")}),
			fleets("HTTP", says("maintenance")),
		} {
			require.NoError(t, p.Follow(state))
			health, err := p.Check()
			require.NoError(t, err)
			require.Equal(t, bothHealthy, health)
		}
	}
	tally := stream.Stop()
	assert.Zero(t, tally.Failed, tally.FirstFailure)
}

func TestAGroupThatComesBackIsInitialAgain(t *testing.T) {
	p := start(t)
	both, one := fleets("HTTP", to("a")), fleets("HTTP", to("a"))
	one.Groups = one.Groups[:2]
	reach(t, p, both, bothHealthy)
	require.NoError(t, p.Follow(one))
	require.NoError(t, p.Follow(both))
	health, err := p.Check()
	require.NoError(t, err)
	assert.Equal(t, Health{"a": true}, health)
	reach(t, p, both, bothHealthy)
}
