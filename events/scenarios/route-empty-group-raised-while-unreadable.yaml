description: |
  The tags raise the weight of a group that has just emptied, and the other group's health cannot be read.
  The empty group cannot yield yet, so it gets no more than it had.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:99+canary:1
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 6m
  - events: {lose: [state]}
  - stop: [canary]
  - wait: 15s
  - fault: {kind: access-denied, calls: DescribeTargetHealth, skip: 1, count: 1}
  - tag: {shop: {elbsync:listener:80: forward=web:10+canary:90}}
  - wait: 1m
  - expect: {routes: {shop:80: {forward: {web: 99, canary: 1}}}}
  - wait: 20m
expect: {routes: {shop:80: {forward: {web: 10, canary: 0}}}}
