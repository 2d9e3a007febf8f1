description: |
  ELB refuses an attribute of a healthy group that is at weight 0. When the other group empties, the healthy one
  takes the traffic all the same.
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
  canary: {tags: {role: canary}, state: stopped}
steps:
  - wait: 3m
  - fault: {kind: access-denied, calls: ModifyTargetGroupAttributes}
  - tag: {shop: {elbsync:group:canary:attribute.deregistration_delay.timeout_seconds: 5}}
  - start: [canary]
  - wait: 3m
  - tag: {web: {elbsync:drain: true}}
  - wait: 1m
  - expect:
      requests: [{to: shop:80, reaches: canary, longest-outage: 0s}]
  - heal
