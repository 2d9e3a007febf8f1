# Somebody put a login before our rule's action. It survives an edit. Deleting the rule would open its paths to everyone,
# so that is a Conflict until it is forced.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]

instances:
  web: {count: 2, tags: {role: web}}
  api: {tags: {role: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web
      elbsync:rule:443:10: path-prefix=/admin forward=api

steps:
  - wait: 3m
  - authenticate: {shop:443:10: oidc}
  - tag: {shop: {elbsync:rule:443:10: path-prefix=/admin+/staff forward=api:1+web:1}}
  - wait: 2m
  - expect:
      actions: {shop:443:10: [authenticate-oidc, forward]}
      requests: [{to: shop:443, path: /staff, reaches: {api: 50, web: 50}}]
      problems: []
  - untag: {shop: elbsync:rule:443:10}
  - wait: 6m
  - expect: {actions: {shop:443:10: [authenticate-oidc, forward]}, problems: [Conflict]}
  - replay: {payload: {loadBalancers: [shop], force: true}}

expect:
  rules: {shop:443: []}
  problems: []
