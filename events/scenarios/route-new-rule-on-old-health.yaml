description: |
  A group's instances are drained, and a new rule names that group. A stale read of EC2 has a target registered
  again, and stale reads of ELB then show its old health. The rule stays parked.
aws: {staleness: 25s}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=api
      elbsync:rule:80:10: path=/old forward=web
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - tag: {web: {elbsync:drain: true}}
  - wait: 2s
  - fault: {kind: stale, calls: ec2, for: 20s}
  - fault: {kind: stale, calls: DescribeTargetHealth, skip: 2, for: 20s}
  - tag: {shop: {elbsync:rule:80:20: path=/new forward=web}}
  - wait: 2m
expect:
  requests: [{to: shop:80, path: /new, reaches: api, longest-outage: 0s}]
