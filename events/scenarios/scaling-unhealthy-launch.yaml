# A launch that never gets healthy is left to its hook's own timeout. A group that nothing forwards to is not awaited.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m}
      elbsync-join: {transition: launch, timeout: 5m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  new: {tags: {role: web}, auto-scaling-group: fleet}
  broken: {tags: {role: web}, auto-scaling-group: fleet, serves: []}
  stray: {tags: {role: batch}, auto-scaling-group: fleet}

target-groups:
  idle:
    tags: {elbsync:enabled: true, elbsync:match:role: web}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=60

steps:
  - wait: 3m
  - launch: [new, broken, stray]
  - wait: 1m
  - expect: {hooks: {new: {elbsync-join: completed}, stray: {elbsync-join: completed}, broken: {elbsync-join: waiting}}}
  - wait: 11m

expect:
  hooks: {broken: {elbsync-join: timed-out, elbsync-drain: completed}}
  targets: {site:80: [web, new]}
  undrained: 0
