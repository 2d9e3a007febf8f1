# With an empty catalog nobody knows any min-healthy, so no drain is granted.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m, default-result: continue}
      elbsync-join: {transition: launch, timeout: 5m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=120
      elbsync:min-healthy: 3

steps:
  - wait: 4m
  - mark: before
  - events: {lose: all}
  - empty-table
  - replay: {function: register, payload: {grantDrain: [$web-1, $web-2, $web-3]}, expect: {problems: [DrainRefused]}}
  - wait: 2m

expect: {since: before, lowest-healthy: {site:80: 3}, longest-outage: {site:80: 0s}}
