description: |
  A rule's conditions are edited while no health can be read. The problem says so, and force makes the edit.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path=/beta+/shop forward=canary
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 6m
  - serve: {canary: []}
  - fault: {kind: access-denied, calls: DescribeTargetHealth}
  - tag: {shop: {elbsync:rule:80:10: path=/beta forward=canary}}
  - wait: 12m
  - expect: {problems: [AccessDenied, RemovalHeld: could not be read]}
  - replay: {payload: {loadBalancers: [$shop], force: true}}
  - wait: 1m
  - expect: {requests: [{to: shop:80, path: /shop, reaches: web}]}
  - heal
  - wait: 15m
