# While register cannot reach Auto Scaling, replays on reconcile do a hook's work.

settings: {sweep-interval: off}

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 50s}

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
  - replay: {function: sweep, payload: {dryRun: true}, expect: {changes: []}}
  - events: {lose: all}
  - fault: {kind: hang, calls: auto-scaling, function: register}
  - scale-in: web-1
  - replay: {payload: {loadBalancers: [site]}, expect: {changes: [DeregisterTargets]}}
  - replay: {payload: {lifecycleActions: true}, expect: {changes: [], skipped: [Waiting: is draining]}}
  - wait: 31s
  - replay: {payload: {lifecycleActions: true}}
  - wait: 31s
  - replay: {payload: {lifecycleActions: true}, expect: {changes: [CompleteLifecycleAction]}}

expect:
  undrained: 0
