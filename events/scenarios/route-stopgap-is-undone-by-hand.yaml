description: |
  A stopgap keeps a listener's traffic, because the declared group has come back and only fails open.
  The operator puts the declared route back, and elbsync does not restore the stopgap.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080 health-port=9
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:listener:81: forward=api
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
  next: {tags: {role: web}}
steps:
  - wait: 3m
  - terminate: [web]
  - wait: 3m
  - forward: {shop:80: shop/api}
  - wait: 3m
  - mark: patched
  - launch: next
  - serve: {next: [8080]}
  - wait: 15m
  - forward: {shop:80: shop/web}
  - wait: 15m
expect:
  since: patched
  longest-outage: {shop:80: 0s}
  routes: {shop:80: {forward: web}}
  problems: [TooFewHealthy]
