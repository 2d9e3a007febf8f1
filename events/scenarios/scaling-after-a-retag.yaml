# An instance that no selector wants any more is still draining when it is scaled in.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m, default-result: continue}
      elbsync-join: {transition: launch, timeout: 5m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=120

steps:
  - wait: 3m
  - tag: {web-1: {role: old}}
  - wait: 20s
  - expect: {targets: {site:80: {web-1: draining, web-2: healthy, web-3: healthy}}}
  - scale-in: web-1
  - wait: 5m

expect:
  undrained: 0
