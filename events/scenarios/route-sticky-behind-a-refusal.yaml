description: |
  A group is to become sticky, and ELB refuses the write to the action that it shares.
  The group's attribute is then held too, instead of being looked at again every few seconds.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:web: match.role=web target-port=8080
      elbsync:listener:80: forward=api:50+web:50
instances:
  api: {tags: {role: api}}
  web: {tags: {role: web}}
steps:
  - wait: 5m
  - fault: {kind: access-denied, calls: ModifyListener}
  - tag: {shop: {elbsync:group:web:attribute.stickiness.enabled: true}}
  - wait: 5m
  - expect: {problems: [AccessDenied, RemovalHeld: cannot become sticky]}
  - heal
  - wait: 6m
expect:
  routes: {shop:80: {forward: {api: 50, web: 50}, sticky: true}}
  problems: []
