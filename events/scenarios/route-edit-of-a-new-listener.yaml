description: |
  A listener is edited in its load balancer's first minute. No earlier pass can be writing, so the new group is attached at once.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:match:role: web
      elbsync:listener:80: target-port=8080
instances:
  web: {tags: {role: web}}
steps:
  - wait: 30s
  - tag: {shop: {elbsync:listener:80: forward=web}}
  - wait: 5s
  - expect: {routes: {shop:80: {forward: {shop/80: 1, shop/web: 0}}}}
  - wait: 3m
expect:
  routes: {shop:80: {forward: shop/web}}
