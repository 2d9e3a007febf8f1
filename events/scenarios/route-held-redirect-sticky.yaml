description: |
  A redirect is held on a listener with a sticky group. That group empties and leaves the action.
  It comes back with its share, and the action is sticky again.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:canary:attribute.stickiness.enabled: true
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
  - expect: {routes: {shop:80: {forward: web}}}
  - untag: {canary: [elbsync:drain]}
  - wait: 3m
expect:
  routes: {shop:80: {forward: {web: 90, canary: 10}, sticky: true}}
  longest-outage: {shop:80: 0s}
