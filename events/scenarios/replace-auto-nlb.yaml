# An NLB's group changes to IP targets, unattended. No connection is closed, no zone leaves DNS, and the old group keeps
# its targets for 10 minutes.

aws:
  propagation-delay: 3m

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
  - wait: 9m
  - expect: {requests: [{to: shop:80, reaches: shop/80/2}], targets: {shop/80/1: [web]}}
  - wait: 3m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  closed-connections: {shop: 0}
  withdrawn-zones: {shop: 0}
  config: {shop:80: {target-type: ip}}
  never-reached-unhealthy: [shop/80/2]
  groups: {shop: 1}
