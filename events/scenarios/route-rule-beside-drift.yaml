description: |
  Somebody gives the listener a fixed response just as a rule is added. The listener still has clients,
  so the rule is parked until its group is healthy.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - respond: {shop:80: 418}
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/api forward=api}}
expect:
  never-reached-unhealthy: [shop/api]
  requests: [{to: shop:80, path: /api, reaches: api}]
