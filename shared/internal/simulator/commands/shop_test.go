package commands

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

const (
	httpsTag = api.TagListener + "443"
	allToWeb = `(web 100%, canary 0%|canary 0%, web 100%)`
)

// shop is the web shop of docs/tags.md before its canary is declared, with the ids of its instances.
type shop struct {
	*embedded
	web1, web2, api, next string
}

func newShop(t *testing.T) shop {
	const certificate = "arn:aws:acm:us-east-1:123456789012:certificate/shop"
	config := awssim.DefaultConfig()
	config.Certificates = []string{certificate}
	e := &embedded{Stack: stack.New(stack.Options{AWS: &config}), t: t, onSleep: func() {}}
	t.Cleanup(e.Close)
	e.listen()
	launch := func(tier, version string) string {
		instance, err := e.AWS.Launch(awssim.Instance{State: awssim.Running, Tags: map[string]string{"app": "shop", "tier": tier, "version": version}})
		require.NoError(t, err)
		return instance.ID
	}
	s := shop{e, launch("web", "1"), launch("web", "1"), launch("api", "1"), launch("web", "2")}
	balancer, err := e.AWS.CreateBalancer(awssim.Balancer{Name: "shop", Kind: api.KindApplication, Tags: map[string]string{
		api.TagEnabled: "true", api.TagMatch + "app": "shop",
		"elbsync:group:web":       "match.tier=web match.version=1 target-port=3000",
		"elbsync:group:api":       "match.tier=api target-port=8080 health-path=/healthz",
		api.TagListener + "80":    "redirect-to=443",
		httpsTag:                  "protocol=HTTPS forward=web",
		httpsTag + ":certificate": certificate,
		"elbsync:rule:443:10":     "path-prefix=/api forward=api",
		"elbsync:rule:443:20":     "host=old.example.com redirect-host=www.example.com",
	}})
	require.NoError(t, err)
	e.balancer = balancer.ARN
	e.Run(6 * time.Minute)
	return s
}

func (s shop) addCanary() {
	s.tag(s.balancer, "elbsync:group:canary", "match.tier=web match.version=2 target-port=3000")
	s.tag(s.balancer, httpsTag, "protocol=HTTPS forward=web:90+canary:10")
}

// shows runs a command that must succeed, and print something for each pattern.
func (s shop) shows(args []string, patterns ...string) string {
	s.t.Helper()
	out := s.run(exitOK, args...).out
	for _, pattern := range patterns {
		assert.Regexp(s.t, pattern, out)
	}
	return out
}

func (s shop) status(patterns ...string) string {
	s.t.Helper()
	return s.shows([]string{"status", "shop"}, patterns...)
}

func TestASettledShop(t *testing.T) {
	s := newShop(t)
	s.addCanary()

	assert.NotRegexp(t, `now|not in force|missing|parked|!`, s.status(
		`shop +application +ready`, `HTTP 80 +→ redirect to 443`, `10 path=/api\+/api/\* +→ api`,
		`20 host=old.example.com +→ redirect to www.example.com`, `default +→ web 90%, canary 10%`,
		`group web \(shop-web-g\w{9}\) +2/2 healthy`, `group api .* 1/1 healthy`, `group canary .* 1/1 healthy`,
	))
	s.shows([]string{"plan"}, `No changes`)
	s.shows([]string{"explain", s.next}, `in +shop/shop-canary-\w+ .*healthy`, `out +shop/shop-web-.*version is "2", wanted "1"`)
	s.run(exitOK, "wait", "shop", "--for", "ready")
	s.run(exitOK, "wait", "shop", "--for", "healthy=1")
	assert.Contains(t, s.run(exitTimeout, "wait", "shop", "--for", "healthy=2", "--timeout", "1m").log, "shop-api-")
}

func TestADrainWeighsEachGroupOfTheShopByItself(t *testing.T) {
	s := newShop(t)
	assert.Contains(t, s.run(exitRefused, "drain", s.api).log, "shop-api-")
	assert.Contains(t, s.run(exitRefused, "drain", s.web1, s.web2).log, "shop-web-")

	s.run(exitOK, "drain", s.web1, "--wait")
	s.status(`group web .* 1/1 healthy`, `group api .* 1/1 healthy`)
	s.run(exitOK, "undrain", s.web1, "--wait")
	s.status(`group web .* 2/2 healthy`)
}

func TestAShopWhoseCanaryWaits(t *testing.T) {
	s := newShop(t)
	require.NoError(t, s.AWS.Serve(s.next, []int32{}))
	s.addCanary()

	s.status(`HTTPS 443 +edit not in force`, `default +→ web 90%, canary 10%\n.*now +→ `+allToWeb, `group canary .* 0/1 healthy`)
	s.shows([]string{"explain", s.next}, `in +shop/shop-canary-\w+ .*unhealthy`)
	s.shows([]string{"plan", "shop"}, `~ ModifyListener`, `Waiting .*canary`)
	for _, goal := range []string{"ready", "healthy=1"} {
		assert.Contains(t, s.run(exitTimeout, "wait", "shop", "--for", goal, "--timeout", "1m").log, "canary")
	}
	s.Run(10 * time.Minute)
	s.status(`! RemovalHeld .*canary`)

	require.NoError(t, s.AWS.Serve(s.next, nil))
	s.run(exitOK, "wait", "shop", "--for", "ready")
	assert.NotRegexp(t, `now|not in force|!`, s.status(`default +→ web 90%, canary 10%`))
}

func TestAShopWhoseCanaryIsEmptied(t *testing.T) {
	s := newShop(t)
	s.addCanary()
	assert.Contains(t, s.run(exitRefused, "drain", s.next).log, "shop-canary-")
	s.run(exitOK, "drain", s.next, "--force", "--wait")

	assert.NotRegexp(t, `not in force`, s.status(`canary is empty\n.*now +→ `+allToWeb))
	s.shows([]string{"explain", s.next}, `Drained`)
	assert.Empty(t, s.report("plan").Changes)
	s.run(exitOK, "wait", "shop", "--for", "ready", "--timeout", "1m")
	s.run(exitOK, "wait", "shop", "--for", "healthy=1", "--timeout", "1m")

	s.run(exitOK, "undrain", s.next, "--wait")
	s.run(exitOK, "wait", "shop", "--for", "ready")
	assert.NotRegexp(t, `now|empty`, s.status(`default +→ web 90%, canary 10%`, `group canary .* 1/1 healthy`))
}

func TestAShopUnderMaintenance(t *testing.T) {
	s := newShop(t)
	s.tag(s.balancer, httpsTag+":respond", "503")

	assert.NotRegexp(t, `not in force|!`, s.status(`default +→ .*503`, `50000 .*→ web +keeps them health-checked`, `group web .* 2/2 healthy`))
	s.shows([]string{"plan"}, `No changes`)
	s.shows([]string{"explain", s.web1}, `in +shop/shop-web-\w+ .*healthy`)
	s.run(exitOK, "wait", "shop", "--for", "ready", "--timeout", "1m")
	s.run(exitOK, "drain", s.web1, "--wait")
	s.run(exitOK, "undrain", s.web1, "--wait")
	s.status(`group web .* 2/2 healthy`)

	require.NoError(t, s.AWS.Tag(s.balancer, nil, httpsTag+":respond"))
	s.shows([]string{"plan", "shop"}, `Waiting +elbsync:listener:443:respond has just gone`)
	s.run(exitOK, "wait", "shop", "--for", "ready")
	assert.NotRegexp(t, `503|now`, s.status(`default +→ web`))
}
