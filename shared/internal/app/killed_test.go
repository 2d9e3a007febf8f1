package app_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/scenario"
)

// These scenarios have no sweep, so a killed invocation's own message has to bring the work to its end.
const (
	replacement = `
settings: {sweep-interval: off}
aws: {propagation-delay: %s}
instances:
  web: {count: 2, tags: {role: web}}
load-balancers:
  site:
    type: %s
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: replace=auto}
steps:
  - wait: 3m
  - mark: serving
  - fault: FAULT
  - tag: {site: {elbsync:listener:80: replace=auto target-type=ip}}
  - wait: 30m
expect:
  since: serving
  longest-outage: {site:80: 0s}
  requests: [{to: site:80, reaches: site/80/2}]
  config: {site:80: {target-type: ip, attribute.target_group_health.dns_failover.minimum_healthy_targets.count: 1}}
  targets: {site:80: {web: healthy}}
  never-reached-unhealthy: [site/80/2]
  closed-connections: {site: 0}
  withdrawn-zones: {site: 0}
  groups: {site: 1}
  published: {Reconcile Problem: 0}
`
	shopResources = `
settings: {sweep-interval: off}
aws: {propagation-delay: 20s, certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop, &old arn:aws:acm:us-east-1:123456789012:certificate/old]}
instances:
  web: {count: 2, tags: {tier: web}}
  next: {tags: {tier: next}}
  api: {tags: {tier: api}}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:tier: web
      elbsync:group:web: target-port=3000
      elbsync:group:canary: match.tier=next target-port=3000
      elbsync:group:api: match.tier=api target-port=8080
      elbsync:listener:80: redirect-to=443
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web:90+canary:10
      elbsync:listener:443:extra-certificate.old: *old
      elbsync:listener:443:listener-attribute.routing.http.response.server.enabled: false
      elbsync:rule:443:10: path-prefix=/api forward=api
      elbsync:rule:443:20: host=old.example.com redirect-host=www.example.com
`
	shopBuilt = shopResources + `
steps:
  - fault: FAULT
  - wait: 30m
expect:
  requests:
    - {to: shop:443, reaches: {web: 90, canary: 10}, longest-outage: 0s}
    - {to: shop:443, path: /api, reaches: api, gets: answer} # the first rules open with their listener, before any health check
    - {to: shop:443, host: old.example.com, gets: redirect}
    - {to: shop:80, gets: redirect}
  rules: {shop:443: [10, 20]}
  extra-certificates: {shop:443: [*old]}
  config: {shop:443: {listener-attribute.routing.http.response.server.enabled: false}}
  groups: {shop: 3}
  published: {Load Balancer Ready: 1.., Reconcile Problem: 0}
`
	shopUntagged = shopResources + `
steps:
  - wait: 3m
  - fault: FAULT
  - untag:
      shop:
        - elbsync:group:web
        - elbsync:group:canary
        - elbsync:group:api
        - elbsync:listener:80
        - elbsync:listener:443
        - elbsync:listener:443:extra-certificate.old
        - elbsync:listener:443:listener-attribute.routing.http.response.server.enabled
        - elbsync:rule:443:10
        - elbsync:rule:443:20
  - wait: 30m
expect:
  listeners: {shop: []}
  groups: {shop: 0}
  published: {Reconcile Problem: 0}
`
	shopDeleted = shopResources + `
steps:
  - wait: 3m
  - fault: FAULT
  - delete: shop
  - wait: 30m
expect:
  groups: {shop: 0}
  published: {Reconcile Problem: 0}
`
)

func TestKilledAtEveryCall(t *testing.T) {
	for name, text := range map[string]string{
		"replacing an ALB's group": fmt.Sprintf(replacement, "20s", "application"),
		"replacing an NLB's group": fmt.Sprintf(replacement, "3m", "network"),
		"building the shop":        shopBuilt,
		"untagging the shop":       shopUntagged,
		"deleting the shop":        shopDeleted,
	} {
		for _, fault := range []awssim.Fault{awssim.Kill, awssim.KillAfter} {
			t.Run(fmt.Sprintf("%s/%s", name, fault), func(t *testing.T) {
				t.Parallel()
				skip := 0
				for playKilled(t, text, fault, skip) {
					skip++
				}
				require.Greater(t, skip, 10, "the fault met too few calls")
				t.Logf("killed at each of %d calls", skip)
			})
		}
	}
}

// playKilled lets so many calls pass and kills the next. It returns false if the work took no more calls than that.
func playKilled(t *testing.T, text string, fault awssim.Fault, skip int) bool {
	text = strings.Replace(text, "FAULT", fmt.Sprintf("{kind: %s, skip: %d, count: 1}", fault, skip), 1)
	text = strings.Replace(text, "\nexpect:", "\n  - heal\nexpect:\n  problems: []", 1)
	s, err := scenario.Parse([]byte(text))
	require.NoError(t, err)
	result, err := s.Run(io.Discard, false)
	require.NoError(t, err)
	if len(result.Failures) > 0 {
		t.Errorf("%s\nTo see why, give this to elbsync simulate:%s", strings.Join(result.Failures, "\n"), text)
	}
	return slices.ContainsFunc(result.Calls, func(c *awssim.Call) bool { return c.Fault == fault })
}
