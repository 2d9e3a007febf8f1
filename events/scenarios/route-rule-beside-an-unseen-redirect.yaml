description: |
  A listener has just become a redirect, and gets a rule. A stale read still shows it forwarding to a group
  that ELB no longer checks. The listener has clients all the same, so the rule is parked first.
aws: {staleness: 25s}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - mark: serving
  - events: {lose: all}
  - tag: {shop: {elbsync:listener:80: redirect-host=www.example.org}}
  - replay: {payload: {loadBalancers: [$shop]}}
  - wait: 2s
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/api forward=web}}
  - fault: {kind: stale, calls: DescribeListeners, for: 5s}
  - replay: {payload: {loadBalancers: [$shop]}}
  - events: normal
  - wait: 5m
expect:
  since: serving
  never-reached-unhealthy: [shop/web]
  requests: [{to: shop:80, path: /api, reaches: web}]
