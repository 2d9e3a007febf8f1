description: |
  A weighted group's last instance is drained, and its share moves. A pass then reads AWS as it was before the drain.
  The empty group does not get its share back.
settings: {sweep-interval: off}
aws: {staleness: 25s}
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
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - tag: {web: {elbsync:drain: true}}
  - wait: 16s
  - fault: {kind: stale, calls: ec2, for: 8s}
  - fault: {kind: stale, calls: DescribeTargetHealth, for: 8s}
  - replay: {payload: {loadBalancers: [$shop]}}
  - replay: {payload: {loadBalancers: [$shop]}}
  - replay: {payload: {loadBalancers: [$shop]}}
  - replay: {payload: {loadBalancers: [$shop]}}
  - replay: {payload: {loadBalancers: [$shop]}}
  - replay: {payload: {loadBalancers: [$shop]}}
expect:
  longest-outage: {shop:80: 0s}
