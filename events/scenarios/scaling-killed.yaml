# The function dies just before it completes one hook, and just after it has deregistered the next instance.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m}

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
  - fault: {kind: kill, calls: CompleteLifecycleAction, count: 1}
  - scale-in: web-1
  - wait: 3m
  - expect: {hooks: {web-1: {elbsync-drain: completed}}}
  - fault: {kind: kill-after, calls: DeregisterTargets, count: 1}
  - scale-in: web-2
  - wait: 3m

expect:
  hooks: {web-2: {elbsync-drain: completed}}
  targets: {site:80: [web-3]}
  undrained: 0
