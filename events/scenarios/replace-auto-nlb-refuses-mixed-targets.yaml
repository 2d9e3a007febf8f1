# Suppose that an NLB refuses instance and IP groups in one action, which AWS does not document. The old group then keeps
# the listener to itself, and the replacement needs force.

aws:
  nlb-refuses-mixed-targets: true

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: replace=auto

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:listener:80: replace=auto target-type=ip}}
  - wait: 5m
  - mark: detached
  - wait: 20m
  - expect: {since: detached, calls: {ModifyListener: 0}}
  - expect:
      since: serving
      routes: {shop:80: {forward: shop/80/1}}
      longest-outage: {shop:80: 0s}
      withdrawn-zones: {shop: 0}
      problems: [ReplacementRequired]
  - replay: {payload: {loadBalancers: [shop], force: true}}
  - wait: 2m

expect:
  config: {shop:80: {target-type: ip}}
  requests: [{to: shop:80, gets: answer}]
  groups: {shop: 1}
  problems: []
