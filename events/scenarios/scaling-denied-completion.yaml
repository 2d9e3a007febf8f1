# A hook that cannot be completed is a problem, and does not stall in silence.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=60

steps:
  - wait: 3m
  - fault: {kind: access-denied, calls: CompleteLifecycleAction}
  - scale-in: web-1
  - wait: 8m
  - expect: {problems: [AccessDenied: CompleteLifecycleAction]}
  - heal
  - wait: 6m

expect:
  hooks: {web-1: {elbsync-drain: completed}}
  problems: []
