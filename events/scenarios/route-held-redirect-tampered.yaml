description: |
  A redirect is held, and somebody gives the listener a fixed response. The route that it had is put back.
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
  - respond: {shop:80: 503}
  - wait: 2m
expect:
  routes: {shop:80: {forward: {web: 90, canary: 10}}}
  problems: [RemovalHeld: does not redirect yet]
