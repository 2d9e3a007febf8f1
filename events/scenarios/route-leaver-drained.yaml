description: |
  The tags take a canary out, and it is drained while its successor is awaited. Its last target stays
  for the whole handover, although the group is in no action once its share has moved.
aws: {propagation-delay: 10s}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:next: match.role=next target-port=8080
      elbsync:listener:80: forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  next: {tags: {role: next}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=web:90+next:10}}
  - wait: 2m
  - tag: {canary: {elbsync:drain: true}}
  - wait: 1m
expect:
  targets: {shop/canary: []}
  requests: [{to: shop:80, reaches: web, longest-outage: 0s}]
