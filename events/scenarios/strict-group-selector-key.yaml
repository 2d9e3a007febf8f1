# Under strict, a named group whose selector has lost a key keeps the earlier selector until someone forces it.

instances:
  live: {count: 2, tags: {role: web, stage: live}}
  test: {tags: {role: web, stage: test}}
  more: {tags: {role: web, stage: live}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:guard: strict
      elbsync:group:web: match.role=web match.stage=live target-port=80
      elbsync:listener:80: forward=web

steps:
  - wait: 3m
  - tag: {shop: {elbsync:group:web: match.role=web target-port=80}}
  - wait: 2m
  - launch: more
  - wait: 10m
  - expect: {targets: {shop/web: [live, more]}, problems: [RemovalHeld: stage]}
  - replay: {payload: {loadBalancers: [shop], force: true}}

expect:
  targets: {shop/web: [live, more, test]}
  problems: []
