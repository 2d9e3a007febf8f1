description: |
  A group has earned its share, but the write fails. By the retry the group is sick, so it does not get the share.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:next: match.role=next target-port=8080
      elbsync:listener:80: forward=web:100+next:0
instances:
  web: {tags: {role: web}}
  next: {tags: {role: next}}
steps:
  - wait: 3m
  - fault: {kind: server-error, calls: ModifyListener, for: 20s}
  - tag: {shop: {elbsync:listener:80: forward=web:50+next:50}}
  - wait: 5s
  - serve: {next: []}
  - wait: 3m
  - expect:
      never-reached: [shop/next]
  - serve: {next: all}
expect:
  requests: [{to: shop:80, reaches: {web: 50, next: 50}, longest-outage: 0s}]
