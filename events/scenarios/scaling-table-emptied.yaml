# A hook's event finds an empty catalog. That the instance seems to be in no group is then no reason to let it go.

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
  - empty-table
  - scale-in: web-1
  - wait: 20s
  - expect: {targets: {site:80: {web-1: draining, web-2: healthy, web-3: healthy}}, hooks: {web-1: {elbsync-drain: waiting}}}
  - wait: 70s

expect:
  hooks: {web-1: {elbsync-drain: completed}}
  undrained: 0
