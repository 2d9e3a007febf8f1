# One edit gives a path to a new group, and the default action to another fleet. The default waits for the rule.

instances:
  web: {count: 2, tags: {tier: web}}
  img: {tags: {tier: img}}
  sick: {tags: {tier: sick}, serves: []}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:group:img: match.tier=img target-port=80
      elbsync:listener:80: forward=web
      elbsync:rule:80:20: path=/img forward=img

steps:
  - wait: 6m
  - mark: serving
  - tag: {shop: {elbsync:group:sick: match.tier=sick target-port=80, elbsync:rule:80:10: path-prefix=/app forward=sick, elbsync:listener:80: forward=img}}
  - wait: 30m

expect:
  since: serving
  requests: [{to: shop:80, path: /app, reaches: web}]
