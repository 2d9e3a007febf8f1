description: |
  A redirect is held, and the function is killed as it gives a group its share back. A later pass gives it back.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: redirect-to=443}}
  - wait: 2m
  - tag: {canary: {elbsync:drain: true}}
  - wait: 2m
  - untag: {canary: [elbsync:drain]}
  - fault: {kind: kill, count: 1, calls: ModifyListener}
  - wait: 15m
expect:
  routes: {shop:80: {forward: {web: 90, canary: 10}}}
  longest-outage: {shop:80: 0s}
