description: |
  A sticky group on a TLS listener is replaced by two, of which one is healthy already. The sticky group
  cannot share an action there, so the healthy one has all the traffic until the other has been checked.
aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]
load-balancers:
  edge:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:group:old: target-port=8080 attribute.stickiness.enabled=true
      elbsync:group:web: target-port=8081
      elbsync:group:api: target-port=8082
      elbsync:listener:80: forward=web
      elbsync:listener:443: protocol=TLS forward=old
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/shop
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - tag: {edge: {elbsync:listener:443: protocol=TLS forward=web:50+api:50}}
expect:
  requests: [{to: edge:443, reaches: {web: 50, api: 50}, longest-outage: 0s}]
  problems: []
