description: |
  A rule has just begun to serve, and loses its tag. Reads still show it parked, and it gets the grace all the same.
aws: {staleness: 25s}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:rule:80:10: path=/api forward=api}}
  - wait: 36s
  - expect: {requests: [{to: shop:80, path: /api, reaches: api}]}
  - fault: {kind: stale, calls: DescribeRules, for: 15s}
  - untag: {shop: [elbsync:rule:80:10]}
  - wait: 15s
  - expect: {requests: [{to: shop:80, path: /api, reaches: api}]}
  - wait: 3m
expect:
  rules: {shop:80: []}
