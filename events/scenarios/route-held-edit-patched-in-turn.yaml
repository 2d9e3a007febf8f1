description: |
  A rule's edit is held, and its groups are patched one after the other. The first gets its share back,
  and then takes over from the second.
aws: {propagation-delay: 10s}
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
  next: {tags: {role: next}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/admin forward=web:90+canary:10, elbsync:rule:80:20: path-prefix=/api forward=next}}
  - wait: 1m
  - tag: {canary: {elbsync:drain: true}}
  - wait: 2m
  - untag: {canary: [elbsync:drain]}
  - wait: 3m
  - expect: {routes: {shop:80:10: {path: [/api, /api/*], forward: {web: 90, canary: 10}}}}
  - tag: {web: {elbsync:drain: true}}
  - wait: 2m
expect:
  requests: [{to: shop:80, path: /api, reaches: canary, longest-outage: 0s}]
