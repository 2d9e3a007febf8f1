description: |
  A rule's edit is held, and a group's last instance is drained while its successor is still being checked.
  The group has no share until that one is healthy.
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
      elbsync:group:canary:health-interval: 60
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  api: {tags: {role: api}}
  next: {tags: {role: next}, serves: []}
  canary2: {tags: {role: canary}}
steps:
  - wait: 4m
  - mark: serving
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/admin forward=web:90+canary:10, elbsync:rule:80:20: path-prefix=/api forward=next}}
  - wait: 1m
  - launch: [canary2]
  - wait: 17s
  - tag: {canary: {elbsync:drain: true}}
  - wait: 4m
expect:
  since: serving
  routes: {shop:80:10: {path: [/api, /api/*], forward: {web: 90, canary: 10}}}
  requests: [{to: shop:80, path: /api, longest-outage: 0s}]
