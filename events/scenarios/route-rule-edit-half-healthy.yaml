# A rule gets another path and two new groups, of which one is sick. Its old path goes on reaching the old group alone.

instances:
  web: {count: 2, tags: {tier: web}}
  api: {tags: {tier: api}}
  img: {tags: {tier: img}}
  sick: {tags: {tier: sick}, serves: []}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:group:api: match.tier=api target-port=80
      elbsync:group:img: match.tier=img target-port=80
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=api
      elbsync:rule:80:20: path-prefix=/img forward=img

steps:
  - wait: 6m
  - mark: serving
  - tag: {shop: {elbsync:group:sick: match.tier=sick target-port=80, elbsync:rule:80:10: path-prefix=/pics forward=img:50+sick:50}}
  - wait: 2m
  - expect: {requests: [{to: shop:80, path: /api/x, reaches: api}]}

expect:
  since: serving
  groups: {shop: 4}
