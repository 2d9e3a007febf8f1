# One group's last target is drained just before the other, which is empty, gets its instance back.
# The drained target stays until the other group is healthy and the share has moved.

aws: {propagation-delay: 8s}

instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=api:90+web:10

steps:
  - wait: 4m
  - mark: before
  - tag: {web: {elbsync:drain: true}}
  - wait: 30s
  - tag: {api: {elbsync:drain: true}}
  - wait: 5s
  - untag: {web: [elbsync:drain]}
  - wait: 80s
  - expect: {since: before, calls: {DeregisterTargets: 2}}
  - wait: 2m

expect:
  since: before
  longest-outage: {shop:80: 0s}
