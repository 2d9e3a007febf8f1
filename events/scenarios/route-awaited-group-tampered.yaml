description: |
  Somebody gives a listener a fixed response, so ELB calls the targets of an awaited canary unused.
  That does not show that ELB cannot check it at weight 0, and the repair puts it back.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=web:90+canary:10}}
  - wait: 3m
  - respond: {shop:80: 503}
  - wait: 1m
  - serve: {canary: all}
  - wait: 3m
expect:
  routes: {shop:80: {forward: {web: 90, canary: 10}}}
  published: {Reconcile Problem: 0}
