# The state table is emptied just before a rule's tag goes, and again before its listener's. Only the owner tags say which
# rules and groups are elbsync's, and none is left behind.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  api: {tags: {role: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=api
      elbsync:rule:80:20: path=/ping respond=200

steps:
  - wait: 3m
  - empty-table
  - untag: {shop: [elbsync:rule:80:10, elbsync:rule:80:20, elbsync:group:api]}
  - wait: 12m
  - expect: {rules: {shop:80: []}, groups: {shop: 1}, problems: []}
  - tag: {shop: {elbsync:rule:80:20: path=/ping respond=200}}
  - wait: 1m
  - empty-table
  - untag: {shop: [elbsync:rule:80:20, elbsync:listener:80, elbsync:group:web]}
  - wait: 12m

expect:
  listeners: {shop: []}
  groups: {shop: 0}
  problems: []
