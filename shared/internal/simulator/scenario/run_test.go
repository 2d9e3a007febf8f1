package scenario

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

func play(t *testing.T, text string) (Result, string) {
	t.Helper()
	s, err := Parse([]byte(text))
	require.NoError(t, err)
	var out strings.Builder
	result, err := s.Run(&out, true)
	require.NoError(t, err)
	return result, out.String()
}

const tagged = `
settings: {sweep-interval: off}
instances:
  web: {count: 2, tags: {role: web}}
load-balancers:
  api: {tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}}
`

func TestEveryExpectationCanFail(t *testing.T) {
	wrong := []string{
		"expect: {listeners: {api: [81]}}", "expect: {groups: {api: 2..}}", "expect: {exists: {api: false}}",
		"expect: {targets: {api:80: [web-1]}}", "expect: {targets: {api:80: {web: unhealthy}}}", "expect: {targets: {api:80: [web, 10.9.9.9]}}",
		"expect: {config: {api:80: {protocol: UDP}}}", "expect: {problems: [Conflict]}", "expect: {dead-letters: 1}",
		"expect: {published: {Load Balancer Ready: 0}}", "expect: {calls: {elb-writes: ..1}}", "expect: {cached-misses: 1}",
		"expect: {lowest-healthy: {api:80: 1}}", "replay: {payload: nonsense}",
		"replay: {payload: {loadBalancers: [api]}, expect: {error: x}}",
		"replay: {payload: {loadBalancers: [api]}, expect: {within: 1ms}}",
		"replay: {payload: {loadBalancers: [api]}, expect: {dry-run: true}}",
		"replay: {payload: {loadBalancers: [api]}, expect: {changes: [CreateListener]}}",
		"replay: {payload: {loadBalancers: [api]}, expect: {skipped: [Drained]}}",
	}
	result, out := play(t, tagged+"steps:\n  - wait: 3m\n  - "+strings.Join(wrong, "\n  - "))
	assert.Len(t, result.Failures, len(wrong), out)
}

func TestWorkLeftUndoneFailsTheScenario(t *testing.T) {
	result, _ := play(t, tagged+"steps:\n  - events: {lose: all}")
	require.Len(t, result.Failures, 1)
	assert.Contains(t, result.Failures[0], "a further pass makes no ELB write; CreateTargetGroup")
}

func TestAStrangersSteps(t *testing.T) {
	result, out := play(t, `
instances:
  a: {interfaces: [{}, {ipv4: 10.0.0.9}], tags: {note: "\e[31m"}}
  b: {zone: c}
target-groups:
  blue: {targets: [a, b]}
  green: {target-type: ip}
load-balancers:
  lb: {listeners: {80: blue}}
  old: {type: classic}
steps:
  - register: {green: [a/1:8080], old: [a]}
  - wait: 2m
  - mark: up
  - expect:
      targets: {lb:80: {a: healthy, b: unused}, green: {10.0.0.9:8080: unused}, old: {a: healthy}}
  - zones: {lb: [a, c]}
  - serve: {b: []}
  - deregister: {blue: a}
  - expect:
      targets: {blue: {a: draining, b: unhealthy}}
  - forward: {lb:80: green}
  - edit: {lb:80: {health-interval: 20, attribute.stickiness.enabled: true}}
  - expect:
      config: {lb:80: {group: green, health-interval: 20, attribute.stickiness.enabled: true}}
  - delete-listener: lb:80
  - delete: lb:80
  - tag: {a: {note: "\e[2J"}}
  - untag: {a: note}
  - spot-warning: a
  - terminate: b
  - empty-table
  - sweep
expect:
  exists: {green: false, blue: true}
  since: up
  lowest-healthy: {blue: 0, old: 1}
  calls: {elb-writes: 0}
`)
	assert.Empty(t, result.Failures, out)
	assert.NotContains(t, out, "\x1b")
}

func TestRegisteringWhatWasReadAsPendingIsCaught(t *testing.T) {
	var r reads
	call := &awssim.Call{Operation: "RegisterTargets", Function: "register", Targets: []awssim.TargetID{{ID: "i-1"}, {ID: "i-2"}}}
	r.note(call, []awssim.Instance{{ID: "i-1", State: awssim.Running}, {ID: "i-2", State: awssim.Pending}})
	r.inspect(call)
	assert.Equal(t, []string{"register sent i-2, read as pending"}, r.offences)
}

func TestADeadLetterFailsTheScenarioUnlessExpected(t *testing.T) {
	const outage = tagged + "steps:\n  - wait: 3m\n  - fault: {kind: server-error, calls: table}\n  - tag: {api: {elbsync:min-healthy: 1}}\n"
	result, out := play(t, outage)
	assert.Equal(t, []string{"no dead letter is left; found 2"}, result.Failures)
	assert.Contains(t, out, "dead letter: given up after")
	result, _ = play(t, outage+"expect: {dead-letters: 2}")
	assert.Empty(t, result.Failures)
}
