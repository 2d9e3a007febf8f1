# A rule is swapped for one with another priority and a new fleet, which is not healthy. The old rule keeps the requests
# until the new one can take them.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  api: {tags: {role: api}}
  next: {tags: {role: next}, serves: []}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=api

steps:
  - wait: 15m
  - mark: serving
  - tag: {shop: {elbsync:group:v2: match.role=next target-port=8080, elbsync:rule:80:20: path-prefix=/api forward=v2}}
  - untag: {shop: [elbsync:rule:80:10, elbsync:group:api]}
  - wait: 11m
  - expect: {requests: [{to: shop:80, path: /api/cart, rule: 10, reaches: api}], problems: [RemovalHeld, TooFewHealthy: v2]}
  - serve: {next: all}
  - wait: 7m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  requests: [{to: shop:80, path: /api/cart, reaches: v2, longest-outage: 0s}]
  rules: {shop:80: [20]}
  groups: {shop: 2}
