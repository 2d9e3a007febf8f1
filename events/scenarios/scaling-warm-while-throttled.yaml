# A warm instance that was registered while Auto Scaling could not be read leaves within seconds, with no sweep.

settings: {sweep-interval: off}

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m, default-result: continue}
      elbsync-join: {transition: launch, timeout: 5m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  pool: {tags: {role: web}, auto-scaling-group: fleet, warm: true}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=120

steps:
  - wait: 3m
  - mark: m
  - stop: pool
  - wait: 1m
  - fault: {kind: throttle, calls: DescribeAutoScalingInstances, for: 10s}
  - start: pool
  - wait: 1s
  - heal
  - fault: {kind: throttle, calls: DescribeAutoScalingInstances, for: 20s}
  - wait: 30s
  - expect: {since: m, calls: {RegisterTargets: 1, DeregisterTargets: 1}}
