description: |
  A rule moves to another priority, and one of its groups becomes sticky in the same edit. The group cannot be
  sticky while the old rule is there, and the old rule stays until the new one is in force. Neither waits for ever.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:group:web: target-port=8080
      elbsync:group:api: target-port=8081
      elbsync:listener:80: forward=api
      elbsync:rule:80:10: path-prefix=/api forward=web:90+api:10
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - untag: {shop: [elbsync:rule:80:10]}
  - tag: {shop: {elbsync:rule:80:30: path-prefix=/api forward=web, elbsync:group:web:attribute.stickiness.enabled: true}}
expect:
  rules: {shop:80: [30]}
  config: {shop/web: {attribute.stickiness.enabled: true}}
  problems: []
