description: |
  ELB refuses a listener's new certificate, which is not issued yet. An emptied group's share moves all the same,
  and comes back.
aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/old]
  unissued-certificates: [arn:aws:acm:us-east-1:123456789012:certificate/new]
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:443: protocol=HTTPS forward=web:90+canary:10
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/old
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/new}}
  - wait: 2m
  - tag: {canary: {elbsync:drain: true}}
  - wait: 2m
  - expect: {routes: {shop:443: {forward: {web: 90, canary: 0}}}, problems: [Refused: UnsupportedCertificate]}
  - untag: {canary: [elbsync:drain]}
  - wait: 90s
  - expect: {routes: {shop:443: {forward: {web: 90, canary: 10}}}, problems: [Refused: UnsupportedCertificate]}
  - aws: {certificates: [arn:aws:acm:us-east-1:123456789012:certificate/old, arn:aws:acm:us-east-1:123456789012:certificate/new]}
  - wait: 6m
expect:
  since: serving
  longest-outage: {shop:443: 0s}
  published: {Reconcile Problem: 1}
  problems: []
