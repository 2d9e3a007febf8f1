description: |
  The tags raise a sick group's weight while no group's health can be read. The other group
  may be healthy, so the weights stay as they were.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:sick: match.role=sick target-port=8080
      elbsync:listener:80: forward=web:99+sick:1
instances:
  web: {tags: {role: web}}
  sick: {tags: {role: sick}, serves: []}
steps:
  - wait: 3m
  - fault: {kind: server-error, calls: DescribeTargetHealth, for: 40s}
  - tag: {shop: {elbsync:listener:80: forward=web:10+sick:90}}
  - wait: 3m
expect:
  routes: {shop:80: {forward: {web: 99, sick: 1}}}
