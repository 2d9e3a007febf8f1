description: |
  A redirect is held, and so is the replacement of a group, which then empties. Its successor gets its share.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: redirect-to=443}}
  - wait: 2m
  - tag: {shop: {elbsync:group:web:target-type: ip}}
  - wait: 2m
  - tag: {web: {elbsync:drain: true}}
  - wait: 2m
  - untag: {web: [elbsync:drain]}
  - wait: 3m
expect:
  requests: [{to: shop:80, reaches: {web: 90, canary: 10}, longest-outage: 0s}]
