# During a pause the hooks get heartbeats and nothing else, so no instance is terminated while it still has a target.

settings: {sweep-interval: off}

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
  - wait: 5m
  - replay: {payload: {pause: true}}
  - mark: paused
  - launch: new
  - scale-in: web-1
  - wait: 90m
  - expect:
      since: paused
      hooks: {web-1: {elbsync-drain: waiting}, new: {elbsync-join: waiting}}
      calls: {CompleteLifecycleAction: 0, elb-writes: 0}
  - replay: {payload: {pause: false}}
  - wait: 3m

expect:
  hooks: {web-1: {elbsync-drain: completed}, new: {elbsync-join: completed}}
  targets: {site:80: [web-2, web-3, new]}
  undrained: 0
  published: {Reconcile Problem: 0}
  problems: []
