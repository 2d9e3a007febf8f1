# A listener with a group of its own gets a maintenance page. The group stays health-checked and follows its instances, so
# it takes the traffic back at once.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  more: {tags: {role: web}}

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
  - tag: {shop: {elbsync:listener:80:respond: 503, elbsync:listener:80:respond-body: Back at noon}}
  - wait: 1m
  - launch: more
  - stop: web-2
  - wait: 20m
  - expect:
      routes: {shop:80: {respond: 503, respond-body: Back at noon}, shop:80:50000: {parked: true}}
      targets: {shop/80: {web-1: healthy, more: healthy}}
  - untag: {shop: elbsync:listener:80:respond}
  - wait: 30s
  - expect: {requests: [{to: shop:80, reaches: shop/80}]}

expect:
  since: serving
  longest-failure: {shop:80: 0s}
  never-reached-unhealthy: [shop/80]
  rules: {shop:80: []}
  calls: {CreateTargetGroup: 0}
  problems: []
