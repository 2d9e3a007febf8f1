# Somebody's rule has a priority that is then declared. That is a Conflict, which not even force lifts, and the other
# declared rule is made. Ours follows once theirs has moved.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  api: {tags: {role: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web

steps:
  - wait: 3m
  - mark: serving
  - add-rule: {shop:80: [10, 30]}
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/api forward=api, elbsync:rule:80:20: path=/ping respond=200}}
  - wait: 2m
  - replay: {payload: {loadBalancers: [shop], force: true}, expect: {problems: [Conflict: "10"]}}
  - expect: {requests: [{to: shop:80, path: /10/a, gets: 403}, {to: shop:80, path: /ping, gets: 200}]}
  - move-rule: {shop:80: {10: 11}}
  - wait: 1m
  - expect: {requests: [{to: shop:80, path: /api/cart, reaches: api}], problems: []}

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  rules: {shop:80: [10, 11, 20, 30]}
