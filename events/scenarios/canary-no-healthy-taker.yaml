# A group empties, and the others are unhealthy or declared at weight 0. So its share stays where it is, until a group
# with a declared share is healthy.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}}
  standby: {tags: {role: standby}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:canary: match.role=next target-port=80
      elbsync:group:standby: match.role=standby target-port=80
      elbsync:listener:80: forward=web:90+canary:10+standby:0

steps:
  - wait: 3m
  - serve: {web: []}
  - stop: next
  - wait: 2m
  - expect: {routes: {shop:80: {forward: {web: 90, canary: 10, standby: 0}}}}
  - serve: {web: all}
  - wait: 6m

expect:
  requests: [{to: shop:80, reaches: web, gets: answer}]
  never-reached: [shop/standby]
  problems: []
