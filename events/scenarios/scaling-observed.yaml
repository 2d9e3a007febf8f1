# While elbsync only observes, its hooks get heartbeats and nothing else.

settings: {mode: observe}

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 2m}
      elbsync-join: {transition: launch, timeout: 2m}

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
  - wait: 1m
  - launch: new
  - scale-in: web-1
  - wait: 30m
  - expect: {hooks: {web-1: {elbsync-drain: waiting}, new: {elbsync-join: waiting}}}
  - complete-hook: {web-1: elbsync-drain, new: elbsync-join}

expect:
  calls: {CompleteLifecycleAction: 0, elb-writes: 0}
