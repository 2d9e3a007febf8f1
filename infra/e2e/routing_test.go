//go:build e2e

package e2e_test

import (
	"slices"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/requests"
)

func TestTrafficDuringRouting(t *testing.T) {
	w := newWorld(t)
	shop := webShop(w.issuedCertificate("www.example.com"))
	w.playTogether(
		story{name: "rules", kind: alb, routed: shop, play: routeByPathAndHost},
		story{name: "canary", kind: alb, routed: shop, play: rollACanaryOutAndBack},
		story{name: "page", kind: alb, routed: shop, play: showAMaintenancePage},
		story{name: "sick", kind: alb, routed: shop, play: declareACanaryThatNeverGetsHealthy},
		story{name: "emptied", kind: alb, routed: shop, play: emptyTheCanary},
		story{name: "services", routed: threeServices, play: serveThreeFleets},
	)
}

// webShop has port 80 redirect to 443, so its client's requests pass both listeners.
func webShop(certificate string) *routed {
	stable := tags{"tier": "web", "version": "1"}
	return &routed{
		declares: tags{
			"elbsync:group:web":                "match.tier=web match.version=1 target-port=3000",
			"elbsync:group:canary":             "match.tier=web match.version=2 target-port=3000",
			"elbsync:group:api":                "match.tier=api target-port=8080 health-path=/healthz",
			"elbsync:listener:80":              "redirect-to=443",
			"elbsync:listener:443":             "protocol=HTTPS forward=web",
			"elbsync:listener:443:certificate": certificate,
			"elbsync:rule:443:10":              "path-prefix=/api forward=api",
			"elbsync:rule:443:20":              "host=old.example.com redirect-host=www.example.com",
		},
		fleets: map[string][]tags{"web": {stable, stable}, "canary": {{"tier": "web", "version": "2"}}, "api": {{"tier": "api"}}},
		main:   "web", port: 3000,
	}
}

func (s *site) forward(groups string) {
	s.t.Helper()
	s.set(tags{"elbsync:listener:443": "protocol=HTTPS forward=" + groups})
}

func (s *site) stable() []string { return on(3000, s.fleets["web"]...) }
func (s *site) canary() []string { return on(3000, s.fleets["canary"]...) }
func (s *site) api() []string    { return on(8080, s.fleets["api"]...) }

func (s *site) canaryGroup() string {
	s.t.Helper()
	group, found := lo.Find(s.ownGroups(), func(arn string) bool { return nameOf(arn) == "canary" })
	require.True(s.t, found, "%s has no group named canary", s.name)
	return group
}

// partOf returns the part of the client's next 500 requests that the targets answer.
func (s *site) partOf(targets []string) float64 {
	s.t.Helper()
	sent, answered := s.stream.Tally().Sent, s.answered(targets...)
	eventually(s.world, "enough requests were sent", true, func() bool { return s.stream.Tally().Sent >= sent+leastRequests })
	return float64(s.answered(targets...)-answered) / float64(s.stream.Tally().Sent-sent)
}

func routeByPathAndHost(s *site) {
	s.awaitAnswerers(443, requests.Request{URL: "/api"}, s.api())
	s.awaitAnswerers(80, requests.Request{URL: "/api/orders"}, s.api())
	s.awaitAnswerers(443, requests.Request{URL: "/apiary"}, s.stable())
	s.awaitAnswerers(443, requests.Request{URL: "/cart?item=1", Host: "old.example.com"}, []string{"https://www.example.com:443/cart?item=1"})

	extra, listener := s.issuedCertificate("beta.example.com"), s.listener(s.balancer, 443).ListenerArn
	s.set(tags{"elbsync:rule:443:30": "host=.beta.example.com forward=canary", "elbsync:listener:443:extra-certificate.beta": extra})
	s.awaitAnswerers(443, requests.Request{Host: "eu.beta.example.com"}, s.canary())
	eventually(s.world, "extra certificates", []string{extra}, func() []string { return s.extraCertificates(listener) })

	// No sweep runs here. Once the passes that wait for health are over, only the event can start the repair.
	s.outlastGrace()
	s.ok(s.ELB.DeleteRule(s.ctx, &elb.DeleteRuleInput{RuleArn: s.rules(listener)[0].RuleArn}))
	s.awaitAnswerers(443, requests.Request{URL: "/api"}, s.api())
	assert.Equal(s.t, []string{"10", "20", "30", "default"}, s.priorities(listener))
	assert.Empty(s.t, s.reported())
}

func rollACanaryOutAndBack(s *site) {
	s.forward("web:90+canary:10")
	s.awaitPercents(percents{"web": 90, "canary": 10})
	// The margin is over five standard deviations.
	assert.InDelta(s.t, 0.1, s.partOf(s.canary()), 0.07)

	s.forward("web:0+canary:100")
	s.awaitPercents(percents{"canary": 100})
	s.awaitAnswerers(80, requests.Request{}, s.canary())

	s.forward("web")
	s.awaitPercents(percents{"web": 100})
	s.awaitAnswerers(80, requests.Request{}, s.stable())
	assert.Empty(s.t, s.reported())
}

// The page has status 200, so that the client can tell it from ELB's own 503.
func showAMaintenancePage(s *site) {
	const text = "Back soon"
	page := tags{"elbsync:listener:443:respond": "200", "elbsync:listener:443:respond-body": text}
	listener, group := s.listener(s.balancer, 443).ListenerArn, s.listeners(s.balancer)[443]
	s.set(page)
	s.awaitStream(text)
	s.awaitAnswerers(443, requests.Request{URL: "/api"}, s.api())
	assert.Equal(s.t, healthy(3000, s.fleets["web"]...), s.health(group), "the group is still checked")

	s.unset(lo.Keys(page)...)
	s.awaitAnswerers(80, requests.Request{}, s.stable())
	eventually(s.world, "rules", []string{"10", "20", "default"}, func() []string { return s.priorities(listener) })
	assert.Empty(s.t, s.reported())
}

// Only the canary's health port is dead. Its group would fail open, and so answer any request that it got.
func declareACanaryThatNeverGetsHealthy(s *site) {
	s.set(tags{"elbsync:group:canary:health-port": deadPort, "elbsync:listener:443": "protocol=HTTPS forward=web:50+canary:50"})
	eventually(s.world, "groups in the action", 2, func() int { return len(s.weights(s.balancer, 443)) })
	group := s.canaryGroup()
	s.awaitHealth(group, inState("unhealthy", 3000, s.fleets["canary"]...))
	s.outlastGrace()
	s.awaitPercents(percents{"web": 100})
	assert.Zero(s.t, s.answered(s.canary()...))
}

// A stop with no drain fails the canary's requests until elbsync hears of it, whatever elbsync does.
// So the client rests for just that time. A drain must fail none.
func emptyTheCanary(s *site) {
	s.forward("web:50+canary:50")
	s.awaitStream(s.canary()...)

	s.withoutRequests(func() {
		s.stop(s.fleets["canary"]...)
		s.awaitPercents(percents{"web": 100})
	})
	s.awaitStream(s.stable()...)

	next := s.launch(1, tags{"role": s.name, "tier": "web", "version": "2"})
	s.awaitPercents(percents{"web": 50, "canary": 50})
	s.awaitStream(on(3000, next...)...)

	group := s.canaryGroup()
	s.tagInstances(tags{"elbsync:drain": "true"}, next...)
	s.awaitHealth(group, health{})
	s.awaitPercents(percents{"web": 100})
}

// withoutRequests rests the client, which must not have seen a failure yet.
func (s *site) withoutRequests(do func()) {
	s.t.Helper()
	tally := s.stream.Stop()
	require.Zero(s.t, tally.Failed, "the first failure: %s", tally.FirstFailure)
	do()
	// ELB can show a new weight a moment before HAProxy has it.
	require.NoError(s.t, s.Route(s.ctx))
	s.stream = requests.Start(s.ctx, requests.Request{URL: s.URL(s.name, 80)})
}

var threeServices = &routed{
	declares: tags{
		"elbsync:listener:80":   "match.tier=web target-port=3000",
		"elbsync:group:db":      "match-any.tier=primary+replica target-port=5432",
		"elbsync:listener:5432": "forward=db listener-attribute.tcp.idle_timeout.seconds=600",
		"elbsync:listener:7000": "match.tier=game target-port-tag=ports",
	},
	fleets: map[string][]tags{
		"web":  {{"tier": "web"}, {"tier": "web"}},
		"db":   {{"tier": "primary"}, {"tier": "replica"}},
		"game": {{"tier": "game", "ports": "7001+7002"}, {"tier": "game"}},
	},
	main: "web", port: 3000,
}

func serveThreeFleets(s *site) {
	named, plain := s.fleets["game"][0], s.fleets["game"][1]
	s.awaitAnswerers(5432, requests.Request{}, on(5432, s.fleets["db"]...))
	s.awaitAnswerers(7000, requests.Request{}, slices.Concat(on(7001, named), on(7002, named), on(7000, plain)))
	assert.Equal(s.t, "600", s.listenerAttributes(s.listener(s.balancer, 5432).ListenerArn)["tcp.idle_timeout.seconds"])

	game := requests.Start(s.ctx, requests.Request{URL: s.URL(s.name, 7000)})
	defer game.Stop()
	s.tagInstances(tags{"ports": "7002+7003"}, named)
	s.awaitAnswerers(7000, requests.Request{}, slices.Concat(on(7002, named), on(7003, named), on(7000, plain)))
	assert.Zero(s.t, game.Tally().Failed, game.Tally().FirstFailure)

	db := append(s.launch(1, tags{"role": s.name, "tier": "replica"}), s.fleets["db"]...)
	s.awaitAnswerers(5432, requests.Request{}, on(5432, db...))
	s.awaitAnswerers(80, requests.Request{}, on(3000, s.ids...))
	assert.Empty(s.t, s.reported())
}
