# The state table is emptied while a canary waits for its health, and again while it has given its share away. It gets no
# request at either time.

aws:
  propagation-delay: 10s

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}, serves: []}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:listener:80: forward=web

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:group:canary: match.role=next target-port=80, elbsync:listener:80: forward=web:90+canary:10}}
  - wait: 1m
  - empty-table
  - wait: 7m
  - serve: {next: all}
  - wait: 1m
  - tag: {next: {elbsync:drain: true}}
  - wait: 1m
  - empty-table
  - wait: 7m
  - untag: {next: elbsync:drain}
  - wait: 2m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  never-reached-unhealthy: [shop/canary]
  requests: [{to: shop:80, reaches: {web: 90, canary: 10}}]
