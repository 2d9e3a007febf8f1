# With the context key off, Auto Scaling is never called, and an instance is wanted for as long as EC2 calls it running.

settings: {auto-scaling: off}

auto-scaling-groups:
  fleet:

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  spare: {tags: {role: web}, auto-scaling-group: fleet, warm: true}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=60

steps:
  - wait: 3m
  - enter-standby: web-1
  - wait: 6m

expect:
  targets: {site:80: [web, spare]}
  calls: {auto-scaling: 0}
