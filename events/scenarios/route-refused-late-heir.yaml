description: |
  ELB refuses a listener's change to TLS, and both its groups empty. The first to return takes all the traffic, with no sweep.
settings: {sweep-interval: off}
aws: {unissued-certificates: [arn:aws:acm:us-east-1:123456789012:certificate/new]}
load-balancers:
  shop:
    type: network
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:443: forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:443: protocol=TLS forward=web:90+canary:10, elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/new}}
  - wait: 1m
  - tag: {web: {elbsync:drain: true}, canary: {elbsync:drain: true}}
  - wait: 2m
  - untag: {canary: [elbsync:drain]}
  - wait: 1m
  - expect: {requests: [{to: shop:443, reaches: canary}]}
  - tag: {shop: {elbsync:listener:443: forward=web:90+canary:10}}
  - untag: {shop: [elbsync:listener:443:certificate]}
  - wait: 2m
expect:
  problems: []
