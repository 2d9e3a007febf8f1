# A refresh goes through both hooks. The new instance is healthy before its launch is completed, and the old
# one has drained before it is let go. Somebody else's hook still holds it, and is theirs to complete.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m}
      elbsync-join: {transition: launch, timeout: 5m}
      backup: {transition: terminate}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  new: {tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=60

steps:
  - wait: 3m
  - mark: serving
  - launch: new
  - wait: 30s
  - expect: {targets: {site:80: {web: healthy, new: initial}}, hooks: {new: {elbsync-join: waiting}}}
  - wait: 15s
  - expect: {lifecycle: {new: InService}, hooks: {new: {elbsync-join: completed}}}

  - scale-in: web-1
  - wait: 2s
  - expect: {targets: {site:80: {web-1: draining, web-2: healthy, web-3: healthy, new: healthy}}}
  - wait: 55s
  - expect: {hooks: {web-1: {elbsync-drain: waiting}}}
  - wait: 12s
  - expect: {hooks: {web-1: {elbsync-drain: completed, backup: waiting}}}
  - wait: 11m # EC2 still calls it running, and two sweeps see that
  - expect: {targets: {site:80: [web-2, web-3, new]}, problems: []}
  - complete-hook: {web-1: backup}
  - wait: 1m

expect:
  since: serving
  lifecycle: {web-1: none}
  undrained: 0
  longest-failure: {site:80: 0s}
  calls: {RegisterTargets: 1, DeregisterTargets: 1}
