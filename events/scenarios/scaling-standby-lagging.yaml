# With no hook and no sweep, standby and a warm pool are followed although Auto Scaling's reads are 20 s behind.

settings: {sweep-interval: off}
aws: {auto-scaling-lag: 20s}

auto-scaling-groups:
  fleet:

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  spare: {tags: {role: web}, auto-scaling-group: fleet, warm: true}
  new: {tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=60

steps:
  - wait: 3m
  - mark: lagging
  - launch: spare # it runs before Auto Scaling lists it
  - enter-standby: web-1
  - wait: 2s
  - expect: {targets: {site:80: {web-1: draining, web-2: healthy, web-3: healthy}}}
  - replay: {payload: {loadBalancers: [site]}, expect: {changes: []}}
  - wait: 2m
  - expect: {since: lagging, calls: {RegisterTargets: 0}}
  - exit-standby: web-1
  - scale-out: spare
  - launch: new
  - wait: 90s

expect:
  targets: {site:80: {web: healthy, spare: healthy, new: healthy}}
