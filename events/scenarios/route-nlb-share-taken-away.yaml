description: |
  Somebody sets an NLB group's weight to 0, and the repair is throttled. The group falls sick meanwhile.
  It has no share, so it takes no zone out of DNS.
load-balancers:
  shop:
    type: network
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:50+canary:50
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - mark: serving
  - fault: {kind: throttle, calls: ModifyListener}
  - forward: {shop:80: {shop/web: 50, shop/canary: 0}}
  - wait: 5s
  - serve: {canary: []}
  - wait: 2m
  - expect: {since: serving, withdrawn-zones: {shop: 0}}
  - serve: {canary: all}
  - heal
  - wait: 3m
expect:
  routes: {shop:80: {forward: {web: 50, canary: 50}}}
