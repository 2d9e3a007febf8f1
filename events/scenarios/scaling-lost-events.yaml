# With all of Auto Scaling's events lost, the sweep finds the waiting instances, and both hooks are completed in time.
# The table is emptied while the old instance drains, which does not end its wait.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m}
      elbsync-join: {transition: launch, timeout: 5m}
      elbsync-second: {transition: terminate, timeout: 10m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  new: {tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=400

steps:
  - wait: 3m
  - events: {lose: auto-scaling}
  - launch: new
  - scale-in: web-1
  - wait: 1m
  - expect: {hooks: {new: {elbsync-join: completed}}} # the running event led to a read
  - wait: 90s
  - expect: {targets: {site:80: {web-1: draining, web-2: healthy, web-3: healthy, new: healthy}}}
  - empty-table
  - wait: 8m

expect:
  hooks: {web-1: {elbsync-drain: completed, elbsync-second: completed}}
  undrained: 0
  problems: []
