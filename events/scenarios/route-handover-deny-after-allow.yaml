# One edit adds a rule that forwards a path, and a later one that refuses the rest. The refusal waits for the forward.

instances:
  web: {count: 2, tags: {tier: web}}
  sick: {tags: {tier: sick}, serves: []}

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
  - tag: {shop: {elbsync:group:sick: match.tier=sick target-port=80, elbsync:rule:80:10: path-prefix=/app source-ip=198.51.100.0/24 forward=sick, elbsync:rule:80:20: path-prefix=/app respond=403}}
  - wait: 5m
  - expect: {requests: [{to: shop:80, path: /app, reaches: web}]}

expect:
  since: serving
  groups: {shop: 2}
