# A read that is 50 s behind does not bring a terminating instance back.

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

aws: {auto-scaling-lag: 50s}

steps:
  - wait: 3m
  - mark: m
  - scale-in: web-1
  - wait: 6m

expect:
  since: m
  calls: {RegisterTargets: 0}
  undrained: 0
