description: |
  A listener has just become a redirect when its tag is removed, and the guard is strict. Stale reads show the listener
  forwarding to its old group, which is idle by now. The listener stays all the same.
settings: {sweep-interval: off}
aws: {staleness: 90s, in-use-lag: 90s, certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:guard: strict
      elbsync:match:role: web
      elbsync:listener:80: ""
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop target-port=80
instances:
  web: {tags: {role: web}}
steps:
  - wait: 5m
  - mark: serving
  - tag: {shop: {elbsync:listener:80: redirect-to=443}}
  - wait: 24s
  - fault: {kind: stale, calls: DescribeListeners, for: 1m}
  - untag: {shop: elbsync:listener:80}
  - wait: 3m
expect:
  since: serving
  longest-outage: {shop:80: 0s}
  calls: {DeleteListener: 0}
  problems: [RemovalHeld]
