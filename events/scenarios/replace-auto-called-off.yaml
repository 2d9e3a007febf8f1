# A replacement is called off while the new group is being checked, and again after it has taken the traffic. Both times
# the first group ends up with the listener, and the second is deleted.

aws:
  propagation-delay: 20s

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
  - &ip {tag: {shop: {elbsync:listener:80: replace=auto target-type=ip}}}
  - wait: 10s
  - &back {tag: {shop: {elbsync:listener:80: replace=auto}}}
  - wait: 12m
  - expect: {never-reached: [shop/80/2], groups: {shop: 1}}
  - *ip
  - wait: 2m
  - expect: {config: {shop:80: {target-type: ip}}}
  - *back
  - wait: 12m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  closed-connections: {shop: 0}
  withdrawn-zones: {shop: 0}
  requests: [{to: shop:80, reaches: shop/80/1}]
  groups: {shop: 1}
