# A canary gets its share once min-healthy of its targets are healthy. One that wants fewer instances than that needs only
# those.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}}
  slow: {tags: {role: next}, serves: []}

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
  - tag: {shop: {elbsync:group:canary: match.role=next target-port=80 min-healthy=3, elbsync:listener:80: forward=web:90+canary:10}}
  - wait: 3m
  - expect: {targets: {shop/canary: {next: healthy, slow: unhealthy}}, never-reached: [shop/canary]}
  - serve: {slow: all}
  - wait: 1m
  - expect: {requests: [{to: shop:80, reaches: {web: 90, canary: 10}}]}

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
