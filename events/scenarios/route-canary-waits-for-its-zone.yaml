# A canary runs only in a zone that is not served. It gets its share once the zone is.

instances:
  web: {count: 2, tags: {tier: web}}
  far: {zone: c, tags: {tier: far}}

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
  - tag: {shop: {elbsync:group:far: match.tier=far target-port=80, elbsync:listener:80: forward=web:90+far:10}}
  - wait: 5m
  - zones: {shop: [a, b, c]}
  - wait: 60m

expect:
  since: serving
  problems: []
  requests: [{to: shop:80, reaches: {web: 90, far: 10}, longest-outage: 0s}]
