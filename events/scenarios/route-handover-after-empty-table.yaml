description: |
  The table is emptied while one rule waits a few seconds for another. That wait is no problem.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:next: match.role=next target-port=8080
      elbsync:listener:80: forward=api
      elbsync:rule:80:10: path-prefix=/api forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  api: {tags: {role: api}}
  next: {tags: {role: next}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/admin forward=web:90+canary:10, elbsync:rule:80:20: path-prefix=/api forward=next}}
  - wait: 10s
  - empty-table
  - wait: 5m
expect:
  requests: [{to: shop:80, path: /api, reaches: next, longest-outage: 0s}]
  published: {Reconcile Problem: 0}
