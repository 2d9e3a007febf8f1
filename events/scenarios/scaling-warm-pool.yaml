# A warm instance runs and matches, yet gets no traffic until it enters service. It returns to the pool, and comes back.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m}
      elbsync-join: {transition: launch, timeout: 5m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  spare: {tags: {role: web}, auto-scaling-group: fleet, warm: true}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=60

steps:
  - wait: 3m
  - mark: warming
  - launch: spare
  - wait: 15s
  - expect: {hooks: {spare: {elbsync-join: completed}}}
  - wait: 11m
  - replay: {payload: {instances: [$spare]}, expect: {changes: [], skipped: [NotInService: Warmed:Running]}}
  - expect: {since: warming, calls: {RegisterTargets: 0}}

  - scale-out: spare
  - wait: 2s
  - expect: {targets: {site:80: {web: healthy, spare: initial}}}
  - wait: 30s
  - expect: {lifecycle: {spare: InService}}
  - return-to-pool: spare
  - wait: 70s
  - expect: {lifecycle: {spare: Warmed:Running}, targets: {site:80: [web]}}
  - scale-out: spare
  - wait: 30s

expect:
  targets: {site:80: {web: healthy, spare: healthy}}
  hooks: {spare: {elbsync-join: completed, elbsync-drain: completed}}
  undrained: 0
