# A group that elbsync made is no resource of its own, whatever its tags, so no hook waits for it to be stored.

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
  - tag: {site:80: {elbsync:enabled: true}}
  - wait: 1m
  - launch: new
  - scale-in: web-1
  - wait: 30m
  - expect: {hooks: {new: {elbsync-join: completed}, web-1: {elbsync-drain: completed}}}
