description: |
  A new listener's rule cannot be created at first. By the next try the listener serves, so the rule
  is parked like any other new one, and its sick group gets no request.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}, serves: []}
steps:
  - wait: 2m
  - fault: {kind: server-error, calls: CreateRule, for: 40s}
  - tag: {shop: {elbsync:listener:80: forward=web, elbsync:rule:80:10: path-prefix=/api forward=api}}
  - wait: 3m
  - expect:
      routes: {shop:80:10: {parked: true}}
      never-reached: [shop/api]
  - serve: {api: all}
expect:
  requests: [{to: shop:80, path: /api, reaches: api}]
