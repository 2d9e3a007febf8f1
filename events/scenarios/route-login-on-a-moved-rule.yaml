# Somebody moves a rule of ours that has their login. It is not made again, open, ahead of itself.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]

instances:
  web: {count: 2, tags: {tier: web}}
  api: {tags: {tier: api}}
  img: {tags: {tier: img}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:group:api: match.tier=api target-port=80
      elbsync:group:img: match.tier=img target-port=80
      elbsync:listener:443: protocol=HTTPS forward=web
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/shop
      elbsync:rule:443:10: path-prefix=/admin forward=api
      elbsync:rule:443:20: path-prefix=/img forward=img

steps:
  - wait: 6m
  - mark: serving
  - authenticate: {shop:443:10: oidc}
  - wait: 1m
  - move-rule: {shop:443: {10: 15}}
  - wait: 2m

expect:
  since: serving
  requests: [{to: shop:443, path: /admin, rule: 15}]
  actions: {shop:443:15: [authenticate-oidc, forward]}
  problems: [Conflict]
