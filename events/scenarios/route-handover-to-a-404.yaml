# A site moves from the default action to a rule, and the default becomes a 404. That waits for the rule.

instances:
  web: {count: 2, tags: {tier: web}}
  api: {tags: {tier: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:listener:80: forward=web

steps:
  - wait: 6m
  - mark: serving
  - tag: {shop: {elbsync:group:api: match.tier=api target-port=80, elbsync:rule:80:10: host=www.example.com forward=api, elbsync:listener:80: respond=404}}
  - wait: 15s
  - expect: {requests: [{to: shop:80, host: www.example.com, reaches: web}]}

expect:
  since: serving
  problems: []
