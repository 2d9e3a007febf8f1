description: |
  A listener's group is empty, and somebody points the listener at another of elbsync's groups.
  When the first group gets an instance, that stopgap keeps the traffic until ELB has checked the instance.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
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
  - wait: 10m
expect:
  since: patched
  longest-outage: {shop:80: 0s}
  routes: {shop:80: {forward: web}}
  problems: []
