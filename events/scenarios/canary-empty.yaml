# A canary is declared before its fleet is launched. It gets no request until an instance is healthy, and no sweep is
# needed for that.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}}

settings: {sweep-interval: off}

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
  - tag: {shop: {elbsync:group:canary: match.role=next target-port=80, elbsync:listener:80: forward=web:50+canary:50}}
  - wait: 30m
  - expect: {never-reached: [shop/canary]}
  - launch: next
  - wait: 90s
  - expect: {requests: [{to: shop:80, reaches: {web: 50, canary: 50}}]}

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  never-reached-unhealthy: [shop/canary]
