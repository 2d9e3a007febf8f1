package scenario

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// shop has groups with the names and the tag that elbsync gives its own. No function acts on them, since it only observes.
const shop = `
settings: {sweep-interval: off, mode: observe}
instances: {a: , b: }
load-balancers:
  my-shop-eu: {type: application, tags: {elbsync:group:web: "", elbsync:group:api-2: ""}}
target-groups:
  my-shop-web-g000000001: &made {protocol: HTTP, targets: a, tags: {elbsync:owner: $my-shop-eu}}
  my-shop-web-g000000002: *made
  my-shop-api-2-g000000003: *made
  my-shop-eu-80-0000000004: *made
steps:
  - create: [my-shop-web-g000000001, my-shop-web-g000000002, my-shop-api-2-g000000003, my-shop-eu-80-0000000004]
  - forward: {my-shop-eu:80: {80: 9, web/1: 1, web: 0}}
  - add-rule:
      my-shop-eu:80:
        10: {source-ip: 192.0.2.0/32, forward: api-2}
        20: {host: "*.example.com", header.X-Old: [a, b], redirect-host: example.org}
        30: {method: PUT, respond: 503, respond-body: Later}
  - wait: 3m
`

func TestAStrangerRoutes(t *testing.T) {
	result, out := play(t, shop+`
  - expect:
      routes:
        my-shop-eu:80: {forward: {web/1: 1, my-shop-eu/web/2: 0, 80: 9}, sticky: false}
        my-shop-eu:80:10: {parked: true, forward: api-2}
        my-shop-eu:80:20: {header.x-old: [b, a], path: [], redirect-host: example.org}
        my-shop-eu:80:30: {respond: 503, respond-body: Later, respond-type: text/plain}
      never-reached: [my-shop-eu/web, my-shop-eu/api-2]
      targets: {my-shop-eu/api-2: {a: healthy}}
      config: {my-shop-eu:80: {group: my-shop-eu-80-0000000004}}
  - route: {my-shop-eu:80:10: {path: [/api, /api/*]}, my-shop-eu:80: {forward: {80: 1, web: 3}, sticky: true}}
  - edit:
      my-shop-eu:80: {listener-attribute.routing.http.response.server.enabled: false}
      my-shop-eu/web: {attribute.stickiness.enabled: true}
  - move-rule: {my-shop-eu:80: {20: 30, 30: 20}}
  - tag: {my-shop-eu:80:20: {team: a}}
  - wait: 1m
  - respond: {my-shop-eu:80:10: 503}
  - delete: my-shop-eu/web/1
  - wait: 1m
expect:
  routes: {my-shop-eu:80:20: {method: PUT, parked: false}, my-shop-eu:80:40: absent}
  actions: {my-shop-eu:80:30: redirect}
  exists: {my-shop-eu/web/1: false, my-shop-eu/web: true}
  config:
    my-shop-eu:80: {listener-attribute.routing.http.response.server.enabled: false}
    my-shop-eu/web: {attribute.stickiness.enabled: true}
  never-reached-unhealthy: [my-shop-eu/web, my-shop-eu/api-2]
  longest-failure: {my-shop-eu:80: 0s}
  requests:
    - {to: my-shop-eu:80, rule: default, reaches: {80: 25, web: 75}, gets: answer}
    - {to: my-shop-eu:80, path: /api/a, rule: 10, gets: 503, longest-failure: 0s, longest-outage: 1m..}
    - {to: my-shop-eu:80, host: a.example.com, header.x-old: B, gets: redirect}
`)
	assert.Empty(t, result.Failures, out)
	for _, line := range []string{
		"outage of my-shop-eu:80 /api/a begins: requests get the fixed response 503, after a stranger's ModifyRule",
		"SetRulePriorities my-shop-eu", "rule 30 redirecting to example.org", "if path-pattern is /api or /api/*", "(weight 3) with stickiness",
	} {
		assert.Contains(t, out, line)
	}
}

func TestEveryExpectationOfRoutingCanFail(t *testing.T) {
	wrong := []string{
		"routes: {my-shop-eu:80: {forward: {80: 9, web/1: 1}}}", "routes: {my-shop-eu:80: {forward: {80: 9, web/1: 2, web: 0}}}",
		"routes: {my-shop-eu:80: {sticky: true}}", "routes: {my-shop-eu:80: {respond-type: text/plain}}", "routes: {my-shop-eu:80:10: absent}",
		"routes: {my-shop-eu:80:11: {}}", "routes: {my-shop-eu:80:10: {parked: false}}", "routes: {my-shop-eu:80:10: {forward: web}}",
		"routes: {my-shop-eu:80:20: {header.X-Old: a}}", "routes: {my-shop-eu:80:20: {redirect-to: 443}}", "routes: {my-shop-eu:80:30: {respond-body: Now}}",
		"actions: {my-shop-eu:80:30: forward}", "config: {my-shop-eu:80: {listener-attribute.routing.http.response.server.enabled: false}}",
		"requests: {to: my-shop-eu:80, reaches: 80}", "requests: {to: my-shop-eu:80, reaches: {80: 90}}", "requests: {to: my-shop-eu:80, rule: 10}",
		"requests: {to: my-shop-eu:81, rule: default}", "requests: {to: my-shop-eu:80, gets: redirect}", "requests: {to: my-shop-eu:80, gets: answer}",
		"requests: {to: my-shop-eu:80, method: PUT, gets: 404}", "requests: {to: my-shop-eu:80, path: /a, longest-failure: 0s}",
		"longest-failure: {my-shop-eu:80: 0s}", "longest-failure: {my-shop-eu:81: 0s}", "never-reached: my-shop-eu/web/1", "never-reached: my-shop-eu/web/3",
		"never-reached-unhealthy: my-shop-eu/80", "closed-connections: {my-shop-eu: 1}", "withdrawn-zones: {my-shop-eu: 1}",
	}
	result, out := play(t, shop+"  - deregister: {my-shop-eu/80: a}\n  - wait: 1s\n  - expect: {"+strings.Join(wrong, "}\n  - expect: {")+"}")
	assert.Len(t, result.Failures, len(wrong), out)
}

func TestWhatWeightsCostOnAnNLB(t *testing.T) {
	result, out := play(t, `
aws: {propagation-delay: 75s}
instances: {a: }
target-groups: {blue: {targets: a}, green: {targets: a}}
load-balancers: {lb: {listeners: {80: blue}}}
steps:
  - wait: 3m
  - forward: {lb:80: {blue: 1, green: 0}}
  - wait: 1m
  - mark: swap
  - forward: {lb:80: {blue: 0, green: 1}}
  - wait: 1m
  - deregister: {blue: a}
  - expect: {closed-connections: {lb: 1}, withdrawn-zones: {lb: 2}}
  - forward: {lb:80: green}
  - mark: done
  - wait: 5m
expect:
  since: done
  closed-connections: {lb: 0}
  withdrawn-zones: {lb: 0}
  longest-failure: {lb:80: 15s..15s}
`)
	assert.Empty(t, result.Failures, out)
	assert.Contains(t, out, "lb:80 closes its connections to blue, after a stranger's ModifyListener")
}

func TestMistakesInRoutingAreExplained(t *testing.T) {
	for step, message := range map[string]string{
		"delete: my-shop-eu/wbe":                               "did you mean web?",
		"create: my-shop-eu/web":                               "only elbsync can create",
		"route: {my-shop-eu:80: {path: /a}}":                   `unknown route key "path"`,
		"route: {my-shop-eu:80: {forward: web, respond: 200}}": "one action",
		"route: {my-shop-eu:80: {sticky: true}}":               "sticky needs forward",
		"expect: {requests: {path: /a, reaches: web}}":         "needs a listener",
		"expect: {requests: {to: my-shop-eu:80}}":              "and an expectation",
	} {
		_, err := Parse([]byte(shop + "  - " + step))
		assert.ErrorContains(t, err, message)
	}
}

func TestAListenersOwnGroupKeepsItsNameWhileTheListenerPointsElsewhere(t *testing.T) {
	result, out := play(t, tagged+`
target-groups: {other: }
steps:
  - wait: 3m
  - forward: {api:80: other}
  - expect: {targets: {api/80: [web], api:80: []}}
  - replay: {payload: {targetGroups: [$api/80/1]}}
expect: {routes: {api:80: {forward: 80}}, exists: {api/80/2: false}}
`)
	assert.Empty(t, result.Failures, out)
}
