# A rule whose tag is rewritten within the grace stays. One whose tag has gone for good is deleted, and its group a minute
# later.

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
      elbsync:rule:80:10: path-prefix=/api forward=api

steps:
  - wait: 3m
  - mark: serving
  - untag: {shop: elbsync:rule:80:10}
  - wait: 15s
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/api forward=api}}
  - wait: 2m
  - expect: {since: serving, calls: {elb-writes: 0}}
  - untag: {shop: [elbsync:rule:80:10, elbsync:group:api]}
  - wait: 15s
  - expect: {rules: {shop:80: [10]}}
  - wait: 45s
  - expect: {rules: {shop:80: []}, targets: {shop/api: [api]}}
  - wait: 1m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  requests: [{to: shop:80, path: /api/cart, reaches: web, longest-outage: 0s}]
  groups: {shop: 1}
