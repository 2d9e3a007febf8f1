# Tags that each hold one setting are removed and written again, as a tool does that replaces all tags. Nothing changes,
# and no test instance joins. A loss that lasts is acted on.

instances:
  live: {count: 2, tags: {role: web, stage: live}}
  test: {tags: {role: web, stage: test}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:web:match.stage: live
      elbsync:group:web:health-path: /healthz
      elbsync:listener:80: forward=web
      elbsync:listener:80:respond: 503

steps:
  - wait: 3m
  - mark: serving
  - untag: {shop: [elbsync:group:web:match.stage, elbsync:group:web:health-path, elbsync:listener:80:respond]}
  - wait: 15s
  - tag: {shop: {elbsync:group:web:match.stage: live, elbsync:group:web:health-path: /healthz, elbsync:listener:80:respond: 503}}
  - wait: 2m
  - expect: {since: serving, calls: {elb-writes: 0}}
  - untag: {shop: [elbsync:group:web:match.stage, elbsync:group:web:health-path, elbsync:listener:80:respond]}
  - wait: 1m

expect:
  targets: {shop/web: [live, test]}
  config: {shop/web: {health-path: /}}
  requests: [{to: shop:80, reaches: web}]
  problems: []
