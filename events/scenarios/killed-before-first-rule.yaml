# The listener has served for 30 s when the retry of a killed first pass creates rule 10. The rule should be parked.
settings: {sweep-interval: off}
aws: {propagation-delay: 20s, certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop, &old arn:aws:acm:us-east-1:123456789012:certificate/old]}
instances:
  web: {count: 2, tags: {tier: web}}
  next: {tags: {tier: next}}
  api: {tags: {tier: api}}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:tier: web
      elbsync:group:web: target-port=3000
      elbsync:group:canary: match.tier=next target-port=3000
      elbsync:group:api: match.tier=api target-port=8080
      elbsync:listener:80: redirect-to=443
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web:90+canary:10
      elbsync:listener:443:extra-certificate.old: *old
      elbsync:listener:443:listener-attribute.routing.http.response.server.enabled: false
      elbsync:rule:443:10: path-prefix=/api forward=api
      elbsync:rule:443:20: host=old.example.com redirect-host=www.example.com

steps:
  - fault: {kind: kill, skip: 35, count: 1}
  - wait: 30m
  - heal
expect:
  problems: []
  requests:
    - {to: shop:443, reaches: {web: 90, canary: 10}, longest-outage: 0s}
    - {to: shop:443, path: /api, reaches: api, longest-outage: 0s}
    - {to: shop:443, host: old.example.com, gets: redirect}
    - {to: shop:80, gets: redirect}
  rules: {shop:443: [10, 20]}
  extra-certificates: {shop:443: [*old]}
  config: {shop:443: {listener-attribute.routing.http.response.server.enabled: false}}
  groups: {shop: 3}
  published: {Load Balancer Ready: 1.., Reconcile Problem: 0}
