description: |
  A write moves a listener from an emptied group to a healthy one, and gets no reply. A stale read still shows the emptied group.
  The healthy group's replacement is ready to be checked by then, and gets no request until it is healthy.
settings: {sweep-interval: off}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080 replace=auto
      elbsync:listener:80: forward=web:100+api:0
      elbsync:rule:80:10: path=/api forward=api
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - stop: web
  - wait: 3m
  - aws: {staleness: 22s}
  - fault: {kind: reply-hangs, calls: ModifyListener, count: 1}
  - fault: {kind: server-error, calls: CreateTargetGroup, for: 5s}
  - fault: {kind: stale, calls: DescribeListeners, for: 30s}
  - tag: {shop: {elbsync:listener:80: forward=api:50+web:0, elbsync:group:api:target-type: ip}}
  - wait: 5s
  - mark: rescued
  - wait: 5m
expect:
  since: rescued
  longest-outage: {shop:80: 0s}
  problems: []
