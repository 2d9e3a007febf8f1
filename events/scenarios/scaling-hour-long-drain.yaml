# Heartbeats keep a hook of one minute alive through the longest drain that ELB allows, with no sweep to help.
# ELB cannot be read for a quarter of that hour, which ends neither the wait nor the heartbeats.

settings: {sweep-interval: off}

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 1m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=3600

steps:
  - wait: 3m
  - scale-in: [web-1, web-2]
  - wait: 10m
  - fault: {kind: server-error, calls: DescribeTargetHealth, for: 15m}
  - wait: 49m
  - expect: {hooks: {web-1: {elbsync-drain: waiting}}}
  - wait: 90s

expect:
  hooks: {web-1: {elbsync-drain: completed}, web-2: {elbsync-drain: completed}}
  undrained: 0
  problems: []
  calls: {RecordLifecycleActionHeartbeat: ..400}
