description: |
  The group that is to leave serves by failing open. A canary of 1% is healthy first, and gets no more than that.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:next: match.role=next target-port=8080
      elbsync:group:web:health-port: 9999
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}, serves: [8080]}
  canary: {tags: {role: canary}}
  next: {tags: {role: next}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=next:99+canary:1}}
  - wait: 3m
expect:
  requests: [{to: shop:80, reaches: {web: 99, canary: 1}}]
