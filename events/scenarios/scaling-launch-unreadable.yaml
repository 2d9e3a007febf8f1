# A launch is not abandoned because its health cannot be read.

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
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=120

steps:
  - wait: 3m
  - fault: {kind: server-error, calls: DescribeTargetHealth, for: 7m}
  - launch: new
  - wait: 10m

expect:
  hooks: {new: {elbsync-join: completed}}
