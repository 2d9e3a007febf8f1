description: |
  A redirect is held, and a group returns with fewer healthy targets than it needs. Nothing polls for it without end.
settings: {sweep-interval: off}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:canary:min-healthy: 2
      elbsync:listener:80: forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  canary2: {tags: {role: canary}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: redirect-to=443}}
  - tag: {canary: {elbsync:drain: true}, canary2: {elbsync:drain: true}}
  - wait: 2m
  - untag: {canary: [elbsync:drain], canary2: [elbsync:drain]}
  - wait: 25m
  - mark: settled
  - wait: 10m
expect:
  since: settled
  routes: {shop:80: {forward: {web: 90, canary: 0}}}
  calls: {DescribeListeners: 0}
