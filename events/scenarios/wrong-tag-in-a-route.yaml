# Weights that are all 0, and then a sticky group among several on a TLS listener, are invalid. The weights stay as they
# were, and each group goes on following its instances.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}}
  more: {tags: {role: next}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:canary: match.role=next target-port=80
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web:90+canary:10

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web:0+canary:0}}
  - launch: more
  - wait: 1m
  - expect: {targets: {shop/canary: [next, more], shop/web: [web]}, problems: [InvalidDeclaration: forward]}
  - tag:
      shop:
        elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web:50+canary:50
        elbsync:group:web:attribute.stickiness.enabled: true
  - wait: 1m

expect:
  since: serving
  requests: [{to: shop:443, reaches: {web: 90, canary: 10}, longest-outage: 0s}]
  problems: [InvalidDeclaration: stick]
