# Without replace=auto, an edit that needs a new named group is held. The old one serves and follows its instances. Adding
# replace=auto lets the edit through.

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
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=api

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:group:api: match.role=api target-port=8080 target-type=ip}}
  - wait: 1m
  - launch: more
  - wait: 11m
  - expect:
      targets: {shop/api/1: [api, more]}
      requests: [{to: shop:80, path: /api/cart, reaches: shop/api/1}]
      problems: [ReplacementRequired: api]
  - tag: {shop: {elbsync:group:api:replace: auto}}
  - wait: 3m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  requests: [{to: shop:80, path: /api/cart, reaches: api, longest-outage: 0s}]
  config: {shop/api: {target-type: ip}}
  groups: {shop: 2}
