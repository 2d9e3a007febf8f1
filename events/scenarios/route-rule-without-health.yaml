description: |
  A rule is added while no instances can be read. Nothing says that the listener is idle,
  so the rule is parked.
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
  - fault: {kind: server-error, calls: ec2, for: 30s}
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/api forward=api}}
expect:
  never-reached-unhealthy: [shop/api]
  requests: [{to: shop:80, path: /api, reaches: api, longest-outage: 0s}]
