description: |
  Somebody points the listener at an empty group while EC2 cannot be read. That is repaired at once all the same.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
steps:
  - wait: 6m
  - fault: {kind: server-error, calls: DescribeInstances, for: 10m}
  - forward: {shop:80: shop/canary}
  - wait: 12m
expect:
  longest-outage: {shop:80: 1m}
