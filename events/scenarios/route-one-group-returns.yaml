description: |
  Both groups of an action are drained, so neither can take the other's share. When one comes back,
  it takes the share of the empty one as soon as it is healthy, with no sweep.
settings: {sweep-interval: off}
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
  - tag: {web: {elbsync:drain: true}, canary: {elbsync:drain: true}}
  - wait: 2m
  - untag: {canary: [elbsync:drain]}
  - wait: 50s
  - expect:
      requests: [{to: shop:80, reaches: canary, gets: answer}]
