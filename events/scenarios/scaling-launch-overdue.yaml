# A launch that only heartbeats keep alive becomes a problem.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m, default-result: continue}
      elbsync-join: {transition: launch, timeout: 5m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  new: {tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: observe
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=120

steps:
  - wait: 3m
  - launch: new
  - wait: 3h
  - expect: {hooks: {new: {elbsync-join: waiting}}, published: {Reconcile Problem: 1..}}
  - complete-hook: {new: elbsync-join}
