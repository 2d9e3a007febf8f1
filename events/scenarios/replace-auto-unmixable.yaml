# An NLB cannot have TCP and TLS groups in one action, so the new group cannot be checked beside the old one. Even with
# replace=auto, the edit needs force.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop replace=auto

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:listener:443:target-protocol: TLS}}
  - wait: 12m
  - expect: {since: serving, config: {shop:443: {target-protocol: TCP}}, longest-outage: {shop:443: 0s}, problems: [ReplacementRequired]}
  - replay: {payload: {loadBalancers: [shop], force: true}}
  - wait: 2m

expect:
  config: {shop:443: {target-protocol: TLS}}
  requests: [{to: shop:443, gets: answer}]
  groups: {shop: 1}
  problems: []
