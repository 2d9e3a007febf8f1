description: |
  A rule has lost its tag, and is kept because the rule that is to follow it has no healthy group. One of its
  groups loses its last instance. That group's share moves all the same.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:next: match.role=next target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  next: {tags: {role: next}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:rule:80:20: path-prefix=/api forward=next}}
  - untag: {shop: [elbsync:rule:80:10]}
  - wait: 4m
  - tag: {canary: {elbsync:drain: true}}
  - wait: 2m
  - expect:
      routes: {shop:80:10: {forward: {web: 90, canary: 0}}}
  - serve: {next: all}
  - wait: 6m
expect:
  rules: {shop:80: [20]}
  requests: [{to: shop:80, path: /api, reaches: next, longest-outage: 0s}]
  problems: []
