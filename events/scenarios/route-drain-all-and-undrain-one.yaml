description: |
  Both groups of a sticky action are drained, and one is undrained after it has left the action. ELB has to check that
  group again, so the other group's last target waits for it as it would for a new target.
settings: {sweep-interval: off}
instances:
  web: {tags: {tier: web}}
  api: {tags: {tier: api}}
  api-sick: {tags: {tier: api}, serves: []}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:group:api: match.tier=api target-port=80 min-healthy=2 attribute.stickiness.enabled=true
      elbsync:listener:80: forward=web:100
steps:
  - wait: 5m
  - tag: {shop: {elbsync:listener:80: forward=web:100+api:50}}
  - wait: 3m
  - mark: serving
  - tag: {web: {elbsync:drain: true}, api: {elbsync:drain: true}, api-sick: {elbsync:drain: true}}
  - wait: 5s
  - untag: {api: elbsync:drain, api-sick: elbsync:drain}
  - wait: 5m
expect:
  since: serving
  longest-outage: {shop:80: 0s}
  targets: {shop/web: {}}
