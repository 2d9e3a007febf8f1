description: |
  A weighted group's last target is no longer selected, and has been held for a while. When it is drained,
  it gets the whole handover all the same.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:50+canary:50
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - tag: {canary: {role: spare}}
  - wait: 45s
  - tag: {canary: {elbsync:drain: true}}
  - wait: 1m
expect:
  targets: {shop/canary: []}
  requests: [{to: shop:80, reaches: web, longest-outage: 0s}]
