description: |
  A rule is to pass its requests to a new one, whose priority somebody else has. It stays as it is,
  and after 10 minutes a problem says so.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:next: match.role=next target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=api
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
  next: {tags: {role: next}}
steps:
  - wait: 3m
  - add-rule: {shop:80: [30]}
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/admin forward=api, elbsync:rule:80:30: path-prefix=/api/v2 forward=next}}
  - wait: 11m
  - expect:
      problems: [Conflict, RemovalHeld: "elbsync:rule:80:30 cannot take its requests yet"]
      requests: [{to: shop:80, path: /api/v2, reaches: api}]
  - delete-rule: {shop:80: [30]}
  - wait: 10m
expect:
  problems: []
  requests: [{to: shop:80, path: /api/v2, reaches: next, longest-outage: 0s}]
