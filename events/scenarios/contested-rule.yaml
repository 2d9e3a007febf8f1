# Another tool keeps pointing our rule at another group. Repairs slow to one a minute, and the problem ends some time
# after the tool has stopped.

instances:
  web: {count: 2, tags: {role: web}}
  api: {tags: {role: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=api

steps:
  - wait: 3m
  - &undo {route: {shop:80:10: {forward: web}}}
  - wait: 15s
  - *undo
  - wait: 15s
  - *undo
  - wait: 15s
  - *undo
  - wait: 15s
  - *undo
  - wait: 15s
  - *undo
  - wait: 15s
  - expect: {requests: [{to: shop:80, path: /api, reaches: web}], problems: [Contested: rule]}
  - wait: 1m
  - expect: {requests: [{to: shop:80, path: /api, reaches: api}]}
  - wait: 16m

expect:
  problems: []
