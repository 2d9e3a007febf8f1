description: |
  A listener has just moved to another group when its tag slips. A stale read shows it on the old group, which is idle by now.
  The listener still gets its grace.
settings: {sweep-interval: off}
aws: {staleness: 20s}
load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:web: match.role=web target-port=8080
      elbsync:listener:80: forward=api:100+web:0
instances:
  api: {tags: {role: api}}
  web: {tags: {role: web}}
steps:
  - wait: 5m
  - mark: serving
  - tag: {shop: {elbsync:listener:80: forward=web}}
  - wait: 8s
  - fault: {kind: stale, calls: DescribeListeners, for: 5s}
  - untag: {shop: elbsync:listener:80}
  - wait: 10s
  - tag: {shop: {elbsync:listener:80: forward=web}}
  - wait: 2m
expect:
  since: serving
  longest-outage: {shop:80: 0s}
  calls: {DeleteListener: 0}
