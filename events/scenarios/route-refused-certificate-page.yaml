description: |
  ELB refuses a listener's new certificate. A maintenance page goes up and comes down all the same.
aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/old]
  unissued-certificates: [arn:aws:acm:us-east-1:123456789012:certificate/new]
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:listener:443: protocol=HTTPS forward=web
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/old
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/new}}
  - wait: 1m
  - tag: {shop: {elbsync:listener:443:respond: 503}}
  - wait: 1m
  - expect: {routes: {shop:443: {respond: 503}}}
  - untag: {shop: [elbsync:listener:443:respond]}
  - wait: 2m
  - expect: {requests: [{to: shop:443, reaches: web}], problems: [Refused: UnsupportedCertificate]}
  - aws: {certificates: [arn:aws:acm:us-east-1:123456789012:certificate/old, arn:aws:acm:us-east-1:123456789012:certificate/new]}
  - wait: 6m
expect:
  problems: []
