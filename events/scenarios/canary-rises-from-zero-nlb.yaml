# A standby that is declared at weight 0 is given all the traffic while it is unhealthy. The present weights stay until it
# is healthy. The old group then goes to weight 0, since the tag says so.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}, serves: []}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:canary: match.role=next target-port=80
      elbsync:listener:80: forward=web:100+canary:0

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:listener:80: forward=web:0+canary:100}}
  - wait: 5m
  - expect: {never-reached: [shop/canary], closed-connections: {shop: 0}, withdrawn-zones: {shop: 0}, since: serving}
  - serve: {next: all}
  - wait: 1m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  routes: {shop:80: {forward: {web: 0, canary: 100}}}
  closed-connections: {shop: 1}
