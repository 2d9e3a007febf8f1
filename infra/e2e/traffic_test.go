//go:build e2e

package e2e_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/requests"
	"github.com/elbsync/elbsync/shared/api"
)

func TestTrafficDuringChangesAndSlips(t *testing.T) {
	newWorld(t).playTogether(
		story{name: "drain-and-stop", play: drainAndStop},
		story{name: "port-change", play: changeThePort},
		story{name: "tag-put-back", play: removeATagAndPutItBack},
		story{name: "selector", play: mistypeTheSelector},
		story{name: "selector-fail-open", play: mistypeTheSelector, failsOpen: true},
		story{name: "listener-port", play: mistypeTheListenerPort},
		story{name: "target-port", play: mistypeTheTargetPort},
		story{name: "https", play: moveToHTTPSTooEarly, kind: alb},
		story{name: "removed-for-good", play: removeTheListener, losesRequests: true},
	)
}

// This control has the account to itself, because it holds every event back.
func TestTrafficDuringAStopWithNoDrain(t *testing.T) {
	newWorld(t).playTogether(story{name: "stop", losesRequests: true, play: func(s *site) {
		s.HoldMessages()
		s.stop(s.ids[0])
		time.Sleep(time.Second)
		s.ReleaseMessages()
		s.awaitServing(s.balancer, s.ids[1:], 80)
	}})
}

func drainAndStop(s *site) {
	succeed(s.t, s.elbsync("drain", s.ids[0], "--wait"))
	s.stop(s.ids[0])
	s.awaitServing(s.balancer, s.ids[1:], 80)
	assert.Empty(s.t, s.reported())
}

func changeThePort(s *site) {
	s.set(tags{"elbsync:listener:80": "target-port=8080"})
	s.awaitHealth(s.listeners(s.balancer)[80], healthy(8080, s.ids...))
	for _, id := range s.ids {
		s.awaitAnswer(requests.Answer{Target: id + ":8080"})
	}
	assert.Empty(s.t, s.reported())
}

func removeATagAndPutItBack(s *site) {
	before := s.listeners(s.balancer)
	s.unset("elbsync:listener:80")
	time.Sleep(3 * time.Second)
	s.set(tags{"elbsync:listener:80": ""})
	s.outlastGrace()
	assert.Equal(s.t, before, s.listeners(s.balancer))
	assert.Empty(s.t, s.reported())
}

func mistypeTheSelector(s *site) {
	s.set(tags{"elbsync:match:role": "wbe"})
	s.outlastGrace()
	s.awaitReported(api.RemovalHeld)
}

// The new listener sends to its own port, on which no instance listens.
func mistypeTheListenerPort(s *site) {
	s.unset("elbsync:listener:80")
	s.set(tags{"elbsync:listener:" + deadPort: ""})
	s.outlastGrace()
	s.awaitReported(api.RemovalHeld)
}

func mistypeTheTargetPort(s *site) {
	s.set(tags{"elbsync:listener:80": "target-port=" + deadPort})
	s.outlastGrace()
	s.awaitReported(api.RemovalHeld)
}

func moveToHTTPSTooEarly(s *site) {
	certificate, err := s.RequestCertificate(s.ctx, "shop.example.com")
	require.NoError(s.t, err)
	s.set(tags{"elbsync:listener:80": "redirect-to=443", "elbsync:listener:443": "target-port=80 certificate=" + certificate})
	s.outlastGrace()
	s.awaitReported(api.Refused)

	// Once the certificate is issued, the move finishes and the client follows the redirect.
	require.NoError(s.t, s.IssueCertificate(s.ctx, certificate))
	s.replay(api.Request{LoadBalancers: []string{s.name}})
	s.awaitAnswer(requests.Answer{Target: s.ids[0] + ":80", TLS: true})
	eventually(s.world, "problems after the move", nil, s.reported)
}

func removeTheListener(s *site) {
	s.unset("elbsync:listener:80")
	s.awaitServing(s.balancer, nil)
}
