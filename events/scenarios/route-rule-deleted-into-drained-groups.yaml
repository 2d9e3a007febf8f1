description: |
  A rule loses its tag, and both groups of the default action are drained within the grace.
  Their targets are healthy, but about to leave, so the rule stays.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web:90+canary:10
      elbsync:rule:80:10: path-prefix=/api forward=api
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=web:80+canary:20}}
  - untag: {shop: [elbsync:rule:80:10]}
  - wait: 12s
  - tag: {web: {elbsync:drain: true}, canary: {elbsync:drain: true}}
  - wait: 5m
expect:
  requests: [{to: shop:80, path: /api, reaches: api, longest-outage: 0s}]
