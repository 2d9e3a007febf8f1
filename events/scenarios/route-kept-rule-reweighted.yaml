description: |
  A rule is kept without its tag, and somebody takes its canary's weight away. The canary did not yield, so it gets nothing back.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:guard: strict
      elbsync:listener:80: forward=api
      elbsync:rule:80:10: path-prefix=/api forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - untag: {shop: [elbsync:rule:80:10]}
  - wait: 4m
  - forward: {shop:80:10: {web: 100, canary: 0}}
  - wait: 6m
expect:
  routes: {shop:80:10: {forward: {web: 100, canary: 0}}}
