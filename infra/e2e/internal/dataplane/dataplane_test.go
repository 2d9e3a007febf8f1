//go:build e2e

package dataplane

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/requests"
)

var front = Endpoint{"web", 80}

func start(t *testing.T) *Plane {
	t.Parallel()
	return another(t)
}

func another(t *testing.T) *Plane {
	held, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p, err := Start(t.TempDir(), uint16(held.Addr().(*net.TCPAddr).Port))
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, p.Close())
		assert.NoError(t, held.Close())
	})
	return p
}

// site has the running instances a and b, and a listener whose targets are checked on port 81.
func site(protocol string, registered ...string) State {
	group := Group{Name: "web", Protocol: protocol}
	for _, id := range registered {
		group.Targets = append(group.Targets, Target{ID: id, Endpoint: Endpoint{id, 80}, HealthPort: 81})
	}
	return State{
		Listeners: []Listener{{Endpoint: front, Protocol: protocol, Default: to(group.Name)}},
		Groups:    []Group{group},
		Instances: []Instance{{ID: "a"}, {ID: "b"}},
	}
}

func reach(t *testing.T, p *Plane, state State, want Health) {
	t.Helper()
	require.NoError(t, p.Follow(state))
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		health, err := p.Check()
		require.NoError(t, err)
		if maps.Equal(want, health) || time.Now().After(deadline) {
			require.Equal(t, want, health)
			return
		}
	}
}

// answerers returns who answers a few requests.
func answerers(t *testing.T, p *Plane) map[string]bool {
	t.Helper()
	targets := map[string]bool{}
	for range 10 {
		answer, err := requests.Send(requests.Request{URL: p.URLs()[front]})
		require.NoError(t, err)
		targets[answer.Target] = true
	}
	return targets
}

func TestOnlyHealthyTargetsAnswerUntilNoneIs(t *testing.T) {
	p := start(t)
	state := site("HTTP", "a", "b")
	require.NoError(t, p.Follow(state))
	_, err := requests.Send(requests.Request{URL: p.URLs()[front]})
	assert.ErrorContains(t, err, "503", "an initial target gets no request")

	state.Instances[0].ClosedPorts = []int32{81}
	reach(t, p, state, Health{"a": false, "b": true})
	assert.Equal(t, map[string]bool{"b:80": true}, answerers(t, p))

	state.Instances[1].ClosedPorts = []int32{81}
	reach(t, p, state, Health{"a": false, "b": false})
	assert.Equal(t, map[string]bool{"a:80": true, "b:80": true}, answerers(t, p), "the group fails open")

	state.Instances[0].ClosedPorts = nil
	reach(t, p, state, Health{"a": true, "b": false})
	assert.Equal(t, map[string]bool{"a:80": true}, answerers(t, p))
}

func TestAConnectionOutlivesADeregistrationButNotAStop(t *testing.T) {
	p := start(t)
	reach(t, p, site("TCP", "a"), Health{"a": true})
	conn, err := net.Dial("tcp", strings.TrimPrefix(p.URLs()[front], "http://"))
	require.NoError(t, err)
	defer func() { assert.NoError(t, conn.Close()) }()
	ask := func() string {
		_, _ = fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: web\r\n\r\n") // A broken connection shows below.
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			return "broken"
		}
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(body)
	}
	require.Equal(t, "a:80\n", ask())

	state := site("TCP", "b")
	reach(t, p, state, Health{"b": true})
	assert.Equal(t, map[string]bool{"b:80": true}, answerers(t, p))
	assert.Equal(t, "a:80\n", ask())

	state.Instances = state.Instances[1:]
	require.NoError(t, p.Follow(state))
	assert.Equal(t, "broken", ask())
}

func TestReloadsLoseNoRequest(t *testing.T) {
	for _, protocol := range []string{"TCP", "HTTP", "HTTPS"} {
		t.Run(protocol, func(t *testing.T) {
			p := start(t)
			reach(t, p, site(protocol, "a"), Health{"a": true})
			stream := requests.Start(t.Context(), requests.Request{URL: p.URLs()[front]})
			for stream.Tally().Sent < 100 {
				require.NoError(t, p.Follow(site(protocol, "a", "b")))
				require.NoError(t, p.Follow(site(protocol, "a")))
			}
			tally := stream.Stop()
			t.Logf("%d requests during %d reloads", tally.Sent, p.haproxy.started)
			assert.Zero(t, tally.Failed, tally.FirstFailure)
		})
	}
}

func TestTwoRunsShareAMachine(t *testing.T) {
	first, second := start(t), another(t)
	reach(t, first, site("TCP", "a"), Health{"a": true})
	reach(t, second, site("TCP", "b"), Health{"b": true})
	assert.Equal(t, map[string]bool{"a:80": true}, answerers(t, first))
	assert.Equal(t, map[string]bool{"b:80": true}, answerers(t, second))
	assert.Equal(t, first.URLs()[front], first.FirstURL())
}
