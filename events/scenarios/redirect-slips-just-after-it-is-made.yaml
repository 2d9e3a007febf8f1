description: |
  A listener has just become a redirect when its tag slips. A stale read shows it forwarding to its old group, which is idle by now.
  The listener still gets its grace.
settings: {sweep-interval: off}
aws: {staleness: 25s, certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: ""
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop target-port=80
instances:
  web: {tags: {role: web}}
steps:
  - wait: 5m
  - mark: serving
  - tag: {shop: {elbsync:listener:80: redirect-to=443}}
  - wait: 22s
  - fault: {kind: stale, calls: DescribeListeners, for: 5s}
  - untag: {shop: elbsync:listener:80}
  - wait: 10s
  - tag: {shop: {elbsync:listener:80: redirect-to=443}}
  - wait: 2m
expect:
  since: serving
  longest-outage: {shop:80: 0s}
  calls: {DeleteListener: 0}
