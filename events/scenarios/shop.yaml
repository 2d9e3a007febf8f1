# A web shop: three fleets behind one ALB, with a rule for the API and one for an old name. A canary goes to 10%, to 100%
# and back, and a maintenance page goes on and off. No request fails, although ELB takes a while to spread each change.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {app: shop, tier: web, version: 1}, serves: [3000]}
  next: {tags: {app: shop, tier: web, version: 2}, serves: [3000]}
  api: {count: 2, tags: {app: shop, tier: api}, serves: [8080]}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:app: shop
      elbsync:group:web: match.tier=web match.version=1 target-port=3000
      elbsync:group:api: match.tier=api target-port=8080 health-path=/healthz
      elbsync:listener:80: redirect-to=443
      elbsync:listener:443: protocol=HTTPS forward=web
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/shop
      elbsync:rule:443:10: path-prefix=/api forward=api
      elbsync:rule:443:20: host=old.example.com redirect-host=www.example.com

steps:
  - wait: 3m
  - mark: serving
  - expect:
      requests:
        - {to: shop:443, reaches: web}
        - {to: shop:443, path: /api/cart, rule: 10, reaches: api}
        - {to: shop:443, path: /apiary, reaches: web}
        - {to: shop:443, host: old.example.com, gets: redirect}
      published: {Load Balancer Ready: 1}

  - tag:
      shop:
        elbsync:group:canary: match.tier=web match.version=2 target-port=3000
        elbsync:listener:443: protocol=HTTPS forward=web:90+canary:10
  - wait: 10s
  - expect: {routes: {shop:443: {forward: {web: 90, canary: 0}}}}
  - wait: 50s
  - expect: {requests: [{to: shop:443, reaches: {web: 90, canary: 10}}]}

  - tag: {shop: {elbsync:listener:443: protocol=HTTPS forward=web:0+canary:100}}
  - wait: 30s
  - expect: {requests: [{to: shop:443, reaches: canary}]}

  - tag: {shop: {elbsync:listener:443: protocol=HTTPS forward=web}}
  - untag: {shop: elbsync:group:canary}
  - wait: 30s
  - expect: {requests: [{to: shop:443, reaches: web}], targets: {shop/canary: [next]}}
  - wait: 1m
  - expect: {groups: {shop: 2}}

  - tag: {shop: {elbsync:listener:443:respond: 503, elbsync:listener:443:respond-body: Back soon}}
  - wait: 5m
  - expect:
      requests: [{to: shop:443, gets: 503}, {to: shop:443, path: /api, reaches: api}]
      routes: {shop:443:50000: {parked: true, forward: web}}
  - untag: {shop: elbsync:listener:443:respond}
  - wait: 1m

expect:
  since: serving
  requests:
    - {to: shop:443, reaches: web, longest-failure: 0s}
    - {to: shop:443, path: /api/cart, reaches: api, longest-outage: 0s}
    - {to: shop:80, longest-failure: 0s}
  never-reached-unhealthy: [shop/web, shop/canary, shop/api]
  rules: {shop:443: [10, 20]}
  problems: []
  published: {Reconcile Problem: 0}
