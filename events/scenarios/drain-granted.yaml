# A grant counts before its tag is set, so a second one is refused. If the tag never comes, the instance comes back by itself.

settings: {sweep-interval: off}

instances:
  web: {count: 3, tags: {role: web}}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=60
      elbsync:min-healthy: 2

steps:
  - wait: 3m
  - replay: {function: register, payload: {grantDrain: [$web-1]}, expect: {problems: []}}
  - replay: {function: register, payload: {grantDrain: [$web-2]}, expect: {problems: [DrainRefused: left with 1 healthy]}}
  - replay: {payload: {loadBalancers: [site]}, expect: {changes: [DeregisterTargets], skipped: [Drained: a drain was granted]}}
  - wait: 150s

expect:
  targets: {site:80: {web: healthy}}
