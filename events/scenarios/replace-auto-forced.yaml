# The new group never passes its health check, so the old one keeps the traffic and follows its instances. Force then
# switches in one call.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}, serves: [80]}
  more: {tags: {role: web}, serves: [80]}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: replace=auto

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:listener:80: replace=auto target-type=ip target-port=81}}
  - wait: 11m
  - launch: more
  - wait: 1m
  - expect:
      since: serving
      targets: {shop/80/1: [web:80, more:80]}
      never-reached: [shop/80/2]
      longest-outage: {shop:80: 0s}
      problems: [RemovalHeld, TooFewHealthy]
  - mark: forcing
  - replay: {payload: {loadBalancers: [shop], force: true}}
  - serve: {web: all, more: all}
  - wait: 2m

expect:
  since: forcing
  requests: [{to: shop:80, reaches: shop/80/2, gets: answer}]
  calls: {ModifyListener: 1}
  groups: {shop: 1}
  problems: []
