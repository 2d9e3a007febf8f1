# A canary fails its health checks, so it gets no request. After 10 minutes that is a problem. Once it is mended, it gets
# its share with no further edit.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}, serves: []}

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
  - tag: {shop: {elbsync:group:canary: match.role=next target-port=80, elbsync:listener:80: forward=web:90+canary:10}}
  - wait: 9m
  - expect: {targets: {shop/canary: {next: unhealthy}}, problems: []}
  - wait: 2m
  - expect: {never-reached: [shop/canary], problems: [RemovalHeld: canary, TooFewHealthy: canary]}
  - serve: {next: all}
  - wait: 6m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  requests: [{to: shop:80, reaches: {web: 90, canary: 10}}]
