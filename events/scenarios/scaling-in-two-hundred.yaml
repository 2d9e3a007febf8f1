# A large scale-in costs one call for each hook, and at most one heartbeat.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m, default-result: continue}
      elbsync-join: {transition: launch, timeout: 5m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  go: {count: 200, tags: {role: web}, auto-scaling-group: fleet}
  spot: {count: 3, tags: {role: web}}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=120

steps:
  - wait: 4m
  - mark: m
  - scale-in: go
  - wait: 12s
  - spot-warning: spot-1
  - wait: 20s
  - spot-warning: spot-2
  - wait: 8m

expect:
  since: m
  undrained: 0
  calls: {RecordLifecycleActionHeartbeat: ..200, CompleteLifecycleAction: ..200}
