description: |
  Both groups of an action are drained, and one drain is taken back late. The other group's last target
  stays for the whole handover after its share has moved, since ELB is slow to spread that.
settings: {sweep-interval: off}
aws: {propagation-delay: 10s}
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
  - wait: 8s
  - untag: {web: [elbsync:drain]}
expect:
  targets: {shop/canary: []}
  requests: [{to: shop:80, reaches: web, longest-outage: 0s}]
