description: |
  A rule serves only by failing open. One edit gives it new conditions, and leaves it only its empty group.
  The rule stays as it is, a problem says why, and the edit is made once that group is healthy.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path=/old forward=api:50+canary:50
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - serve: {api: []}
  - stop: canary
  - wait: 2m
  - tag: {shop: {elbsync:rule:80:10: path=/new forward=canary}}
  - wait: 12m
  - expect:
      routes: {shop:80:10: {path: /old}}
      problems: [TooFewHealthy, RemovalHeld: elbsync:rule:80:10]
  - serve: {api: all}
  - start: canary
  - wait: 12m
expect:
  routes: {shop:80:10: {path: /new, forward: canary}}
  problems: []
