description: |
  A rule has lost its tag, and is kept because the rule that is to follow it has no healthy group.
  Its groups are patched one after the other, and no request fails.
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
  - tag: {shop: {elbsync:rule:80:20: path-prefix=/api forward=next}}
  - untag: {shop: [elbsync:rule:80:10]}
  - wait: 2m
  - tag: {canary: {elbsync:drain: true}}
  - wait: 2m
  - untag: {canary: [elbsync:drain]}
  - wait: 3m
  - expect: {routes: {shop:80:10: {forward: {web: 90, canary: 10}}}}
  - tag: {web: {elbsync:drain: true}}
  - wait: 2m
expect:
  requests: [{to: shop:80, path: /api, reaches: canary, longest-outage: 0s}]
