description: |
  Both groups of an action are drained, and one drain is taken back before its target has left.
  That group takes the other's share in time.
settings: {sweep-interval: off}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - tag: {web: {elbsync:drain: true}, canary: {elbsync:drain: true}}
  - wait: 5s
  - untag: {web: [elbsync:drain]}
expect:
  requests: [{to: shop:80, reaches: web, longest-outage: 0s}]
