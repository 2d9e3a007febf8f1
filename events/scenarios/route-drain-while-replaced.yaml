description: |
  A weighted group waits for a replacement that the NLB refuses to check beside it. When its last instance
  is drained, its share still moves to the other group first.
aws: {nlb-refuses-mixed-targets: true}
load-balancers:
  edge:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080 replace=auto
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web:90+api:10
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - tag: {edge: {elbsync:group:web:target-type: ip}}
  - wait: 1m
  - tag: {web: {elbsync:drain: true}}
  - wait: 2m
expect:
  requests: [{to: edge:80, reaches: api, longest-outage: 0s}]
