description: |
  The listener's group has lost its only instance, so somebody points the listener at a group that serves.
  That stays, even while no health can be read.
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
steps:
  - wait: 3m
  - terminate: [web]
  - wait: 3m
  - forward: {shop:80: shop/api}
  - wait: 10m
  - mark: patched
  - fault: {kind: server-error, calls: DescribeTargetHealth, for: 6m}
  - wait: 10m
expect:
  since: patched
  problems: [ReplacementRequired]
  published: {Reconcile Problem: 0}
  longest-outage: {shop:80: 0s}
