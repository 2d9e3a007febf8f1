description: |
  A redirect is held. One group is drained while the other, just undrained, is still being checked.
  The health of that other group cannot be read. The listener may be about to serve again, so the redirect stays held.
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
  - tag: {shop: {elbsync:listener:80: redirect-to=443}}
  - wait: 2m
  - tag: {canary: {elbsync:drain: true}}
  - wait: 2m
  - untag: {canary: [elbsync:drain]}
  - wait: 5s
  - fault: {kind: access-denied, calls: DescribeTargetHealth, count: 1}
  - tag: {web: {elbsync:drain: true}}
  - wait: 2m
expect:
  requests: [{to: shop:80, reaches: canary, longest-outage: 0s}]
