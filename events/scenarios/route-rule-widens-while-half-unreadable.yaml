description: |
  A rule gets another path. One of its groups is healthy, and the other has just emptied and cannot be read.
  The rule takes the path only once that group has yielded.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path=/beta forward=web:10+canary:90
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 6m
  - events: {lose: [state]}
  - stop: [canary]
  - wait: 15s
  - fault: {kind: access-denied, calls: DescribeTargetHealth, count: 1}
  - tag: {shop: {elbsync:rule:80:10: path=/beta+/shop forward=web:10+canary:90}}
  - wait: 20m
expect:
  requests: [{to: shop:80, path: /shop, longest-outage: 0s}]
