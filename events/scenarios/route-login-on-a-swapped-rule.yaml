# Somebody swaps two of our rules, of which one has their login. Putting them back in place would leave /admin open.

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
  - move-rule: {shop:443: {10: 20, 20: 10}}
  - wait: 2m

expect:
  since: serving
  problems: [Conflict: without its authenticate-oidc action]
  requests: [{to: shop:443, path: /admin, rule: 20}]
  actions: {shop:443:20: [authenticate-oidc, forward]}
