# Heartbeats go on, and the hook is completed after the drain, while the group's hooks cannot be read.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 2m, default-result: continue}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=300

steps:
  - wait: 3m
  - scale-in: web-1
  - wait: 10s
  - fault: {kind: throttle, calls: DescribeLifecycleHooks}
  - wait: 6m
  - expect: {hooks: {web-1: {elbsync-drain: completed}}}
  - heal

expect: {undrained: 0, hooks: {web-1: {elbsync-drain: completed}}}
