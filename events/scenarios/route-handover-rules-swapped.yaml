# Two rules swap their priorities. Their groups stay healthy, and each path goes on reaching its own.

instances:
  web: {count: 2, tags: {tier: web}}
  api: {tags: {tier: api}}
  img: {tags: {tier: img}}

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
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/img forward=img, elbsync:rule:80:20: path-prefix=/api forward=api}}
  - wait: 10s
  - expect: {requests: [{to: shop:80, path: /api/x, reaches: api}]}
  - wait: 3m

expect:
  since: serving
  problems: []
