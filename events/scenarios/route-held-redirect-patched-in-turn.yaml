description: |
  A redirect is held, because its destination is missing. The listener's groups are patched one after the other.
  The listener goes on serving, so the redirect stays held.
aws: {propagation-delay: 10s}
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
  - wait: 3m
  - expect: {routes: {shop:80: {forward: {web: 90, canary: 10}}}}
  - tag: {web: {elbsync:drain: true}}
  - wait: 2m
expect:
  requests: [{to: shop:80, reaches: canary, longest-outage: 0s}]
  problems: [RemovalHeld: does not redirect yet, TooFewHealthy]
