description: |
  A rule has lost its tag, and is kept until the default action has a healthy group. Somebody gives it a fixed response.
  Nothing will put its group back, so that group is deleted with its tag.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:next: match.role=next target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=api
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=next}}
  - untag: {shop: [elbsync:rule:80:10]}
  - wait: 1m
  - respond: {shop:80:10: 418}
  - untag: {shop: [elbsync:group:api]}
  - wait: 20m
expect:
  rules: {shop:80: [10]}
  exists: {shop/api: false}
  problems: [RemovalHeld]
