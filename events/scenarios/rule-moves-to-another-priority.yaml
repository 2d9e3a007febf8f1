# A rule moves from priority 10 to 20, and its old tag goes first. Its requests never fall through to the default action,
# which would fail them.

aws:
  propagation-delay: 20s

instances:
  api: {tags: {role: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: respond=503
      elbsync:rule:80:10: path-prefix=/api forward=api

steps:
  - wait: 3m
  - mark: serving
  - untag: {shop: elbsync:rule:80:10}
  - wait: 5s
  - tag: {shop: {elbsync:rule:80:20: path-prefix=/api forward=api}}
  - wait: 2m

expect:
  since: serving
  requests: [{to: shop:80, path: /api/cart, reaches: api, longest-outage: 0s}]
  rules: {shop:80: [20]}
  problems: []
