description: |
  ELB refuses a listener's change to TLS. An emptied group gives up its share and gets it back, with no sweep.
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
  - wait: 2m
  - tag: {canary: {elbsync:drain: true}}
  - wait: 2m
  - untag: {canary: [elbsync:drain]}
  - wait: 90s
  - expect: {routes: {shop:443: {forward: {web: 90, canary: 10}}}, problems: [Refused: UnsupportedCertificate]}
  - tag: {shop: {elbsync:listener:443: forward=web:90+canary:10}}
  - untag: {shop: [elbsync:listener:443:certificate]}
  - wait: 2m
expect:
  longest-outage: {shop:443: 0s}
  problems: []
