description: |
  A standby leaves an NLB's action and comes straight back. A stale read still shows its DNS failover off,
  although that has just been switched on again, so it is written all the same.
aws: {staleness: 20s}
load-balancers:
  api:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:standby: match.role=standby target-port=8080
      elbsync:listener:80: forward=web:100+standby:0
instances:
  web: {tags: {role: web}}
  standby: {tags: {role: standby}, serves: []}
steps:
  - wait: 3m
  - tag: {api: {elbsync:listener:80: forward=web}}
  - wait: 2s
  - fault: {kind: stale, calls: DescribeTargetGroupAttributes, for: 5s}
  - tag: {api: {elbsync:listener:80: forward=web:100+standby:0}}
expect:
  withdrawn-zones: {api: 0}
