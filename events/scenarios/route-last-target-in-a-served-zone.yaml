# A weighted group loses the last of its targets that is in a served zone, and gives its share away.

instances:
  web: {count: 2, tags: {tier: web}}
  api: {tags: {tier: api}}
  far: {zone: c, tags: {tier: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:group:api: match.tier=api target-port=80
      elbsync:listener:80: forward=web:50+api:50

steps:
  - wait: 6m
  - mark: serving
  - stop: [api]
  - wait: 30m

expect:
  since: serving
  longest-outage: {shop:80: 10s}
