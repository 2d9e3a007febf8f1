# Under strict, a rule that serves outlasts its tag until someone forces it. Its group goes on following its instances
# meanwhile.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  api: {tags: {role: api}}
  more: {tags: {role: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:guard: strict
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=api

steps:
  - wait: 3m
  - mark: serving
  - untag: {shop: [elbsync:rule:80:10, elbsync:group:api]}
  - wait: 12m
  - launch: more
  - wait: 1m
  - expect:
      requests: [{to: shop:80, path: /api/cart, reaches: api}]
      targets: {shop/api: [api, more]}
      problems: [RemovalHeld: strict]
  - replay: {payload: {loadBalancers: [shop], force: true}}
  - wait: 2m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  rules: {shop:80: []}
  groups: {shop: 1}
