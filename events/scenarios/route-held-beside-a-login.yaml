description: |
  A rule's redirect is held, and somebody deletes the rule. Another rule has a login, but for other requests, so it is put back.
aws: {certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:443: protocol=HTTPS forward=api
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/shop
      elbsync:rule:443:5: path-prefix=/secret forward=api
      elbsync:rule:443:10: path-prefix=/api forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - authenticate: {shop:443:5: oidc}
  - tag: {shop: {elbsync:rule:443:10: path-prefix=/api redirect-to=8443}}
  - wait: 2m
  - delete-rule: {shop:443: [10]}
  - wait: 2m
expect:
  requests: [{to: shop:443, path: /api, reaches: {web: 90, canary: 10}}]
  actions: {shop:443:5: [authenticate-oidc, forward]}
