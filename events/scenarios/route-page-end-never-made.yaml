description: |
  The write that is to end a maintenance page fails. By the next pass the tags have been edited, and
  the group is empty. The page stays.
settings: {sweep-interval: off}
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
  - events: {lose: all}
  - tag: {shop: {elbsync:listener:80: forward=web}}
  - fault: {kind: server-error, calls: ModifyListener}
  - replay: {payload: {loadBalancers: [$shop]}, expect: {error: ModifyListener}}
  - heal
  - tag: {shop: {elbsync:listener:80: forward=web listener-attribute.routing.http.response.server.enabled=false}, web: {elbsync:drain: true}}
  - replay: {payload: {loadBalancers: [$shop]}}
expect:
  routes: {shop:80: {respond: 503}}
