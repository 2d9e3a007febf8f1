# A listener moves from a group of its own to a named one, and back. Each new group is healthy before it gets a request,
# and each old one is deleted.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80:

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:group:web: target-port=80, elbsync:listener:80: forward=web}}
  - wait: 3m
  - expect: {requests: [{to: shop:80, reaches: web}], groups: {shop: 1}}
  - tag: {shop: {elbsync:listener:80: ""}}
  - untag: {shop: elbsync:group:web}
  - wait: 3m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  requests: [{to: shop:80, reaches: shop/80}]
  never-reached-unhealthy: [shop/web, shop/80]
  groups: {shop: 1}
