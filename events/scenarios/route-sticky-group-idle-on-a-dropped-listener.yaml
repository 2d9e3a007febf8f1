description: |
  A group waits at weight 0 on a listener. The listener moves to another port and to that group, which is made sticky.
  ELB refuses that until the old listener has gone, so the new listener does not wait for it.
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web:100+api:0
steps:
  - wait: 2m
  - untag: {shop: elbsync:listener:80}
  - tag:
      shop:
        elbsync:group:api: match.role=api target-port=8080 attribute.stickiness.enabled=true
        elbsync:listener:81: forward=api
  - wait: 5m
expect:
  listeners: {shop: [81]}
  requests: [{to: shop:81, reaches: api}]
  problems: []
