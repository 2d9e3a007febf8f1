description: |
  A page is to give way to a redirect that leads nowhere. A forced replay fails at that write.
  Later passes have no force, so the page stays.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:listener:80: forward=web respond=503
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: redirect-to=443}}
  - wait: 1m
  - fault: {kind: server-error, calls: ModifyListener}
  - replay: {payload: {loadBalancers: [$shop], force: true}, expect: {error: ModifyListener}}
  - heal
  - wait: 15m
expect:
  routes: {shop:80: {respond: 503}}
