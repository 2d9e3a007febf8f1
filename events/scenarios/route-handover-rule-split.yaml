# A rule is split in two. It keeps both paths until the new rule can take one.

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
      elbsync:rule:80:10: path=/a+/b forward=api

steps:
  - wait: 6m
  - mark: serving
  - tag: {shop: {elbsync:group:sick: match.tier=sick target-port=80, elbsync:rule:80:10: path=/a forward=api, elbsync:rule:80:11: path=/b forward=sick}}
  - wait: 5m
  - expect: {requests: [{to: shop:80, path: /b, reaches: api}]}

expect:
  since: serving
  groups: {shop: 3}
