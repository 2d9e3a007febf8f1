description: |
  A new NLB listener has a sick standby at weight 0. Passes then read ELB as it was before that listener and its tag.
  The standby's DNS failover stays off.
aws: {staleness: 25s}
load-balancers:
  api:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:standby: match.role=standby target-port=8080
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}}
  standby: {tags: {role: standby}, serves: []}
steps:
  - wait: 3m
  - tag: {api: {elbsync:listener:81: forward=web:100+standby:0}}
  - wait: 3s
  - mark: opened
  - fault: {kind: stale, calls: DescribeListeners, for: 10s}
  - fault: {kind: stale, calls: DescribeTags, for: 10s}
  - replay: {payload: {loadBalancers: [$api]}}
  - replay: {payload: {loadBalancers: [$api]}}
  - replay: {payload: {loadBalancers: [$api]}}
expect:
  since: opened
  calls: {ModifyTargetGroupAttributes: 0}
