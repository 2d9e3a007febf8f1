description: |
  A rule whose group is empty gets a path that the default action serves, at a moment when no health can be read.
  The rule does not take that path.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:group:api: match.tier=api target-port=80
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path=/beta forward=api
instances:
  web: {tags: {tier: web}}
  api: {tags: {tier: api}}
steps:
  - wait: 6m
  - mark: serving
  - stop: [api]
  - wait: 2m
  - fault: {kind: server-error, calls: DescribeTargetHealth, for: 4s}
  - tag: {shop: {elbsync:rule:80:10: path=/beta+/shop forward=api}}
  - wait: 15m
expect:
  since: serving
  requests: [{to: shop:80, path: /shop, longest-outage: 0s}]
  problems: [RemovalHeld: the rule stays parked]
