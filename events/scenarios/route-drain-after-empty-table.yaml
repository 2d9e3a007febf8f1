description: |
  A weighted group's last instance is drained after the table was emptied, so that no row says it is registered.
  Its share still moves first.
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
  - empty-table
  - tag: {canary: {elbsync:drain: true}}
  - wait: 10m
expect:
  targets: {shop/canary: []}
  requests: [{to: shop:80, reaches: web, longest-outage: 0s}]
