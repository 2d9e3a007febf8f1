description: |
  Both groups of a listener are empty, and somebody points the listener at a third. Only one of the two gets an instance again.
  That one takes all the traffic, and the stopgap keeps no share for the other.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web:50+canary:50
      elbsync:listener:81: forward=api
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  api: {tags: {role: api}}
  next: {tags: {role: web}}
steps:
  - wait: 3m
  - terminate: [web, canary]
  - wait: 3m
  - forward: {shop:80: shop/api}
  - wait: 3m
  - mark: patched
  - launch: next
  - wait: 15m
expect:
  since: patched
  longest-outage: {shop:80: 0s}
  requests: [{to: shop:80, reaches: web}]
  problems: []
