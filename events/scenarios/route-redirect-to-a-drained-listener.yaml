description: |
  One pass takes the last target from a listener, and is to make a rule redirect to that listener. The rule serves as before.
settings: {sweep-interval: off}
aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=api
      elbsync:rule:80:10: path-prefix=/api forward=api
      elbsync:listener:443: protocol=HTTPS forward=web
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/shop
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - events: {lose: all}
  - tag: {web: {elbsync:drain: true}, shop: {elbsync:rule:80:10: path-prefix=/api redirect-to=443}}
  - replay: {payload: {loadBalancers: [$shop]}}
expect:
  requests: [{to: shop:80, path: /api, reaches: api, longest-outage: 0s}]
