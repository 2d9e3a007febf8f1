# A new rule is parked while its group fails its health checks, so its requests go where they went before. It takes them
# once the group is healthy.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  api: {tags: {role: api}, serves: []}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:listener:80: forward=web

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:group:api: match.role=api target-port=8080, elbsync:rule:80:10: path-prefix=/api forward=api}}
  - wait: 11m
  - expect:
      routes: {shop:80:10: {parked: true, forward: api}}
      requests: [{to: shop:80, path: /api/cart, reaches: web}]
      problems: [RemovalHeld: parked, TooFewHealthy: api]
  - serve: {api: all}
  - wait: 6m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  requests: [{to: shop:80, path: /api/cart, reaches: api, longest-outage: 0s}]
  never-reached-unhealthy: [shop/api]
