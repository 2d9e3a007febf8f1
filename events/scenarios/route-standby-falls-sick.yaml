description: |
  An NLB's group is lowered to weight 0. Its DNS failover goes off in the same pass,
  so that its falling sick takes no zone from the group that serves.
settings: {sweep-interval: off}
load-balancers:
  api:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:old: match.role=old target-port=8080
      elbsync:listener:80: forward=web:50+old:50
instances:
  web: {tags: {role: web}}
  old: {tags: {role: old}}
steps:
  - wait: 3m
  - tag: {api: {elbsync:listener:80: forward=web:100+old:0}}
  - wait: 1m
  - serve: {old: []}
  - wait: 1m
expect:
  withdrawn-zones: {api: 0}
