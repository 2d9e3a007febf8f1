# A rule whose group is empty gets more paths and a new group. It is parked until that is healthy.

instances:
  web: {count: 2, tags: {tier: web}}
  api: {tags: {tier: api}}
  sick: {tags: {tier: sick}, serves: []}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:group:api: match.tier=api target-port=80
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path=/beta forward=api

steps:
  - wait: 6m
  - mark: serving
  - stop: [api]
  - wait: 2m
  - tag: {shop: {elbsync:group:sick: match.tier=sick target-port=80, elbsync:rule:80:10: path-prefix=/shop forward=sick}}
  - wait: 3m

expect:
  since: serving
  never-reached: [shop/sick]
  requests: [{to: shop:80, path: /shop, longest-outage: 0s}]
