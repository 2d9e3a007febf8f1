description: |
  Both groups of an NLB's action are drained, and one is given a shape that the NLB will not mix with the other.
  When the other comes back, it takes all the traffic with no sweep.
aws: {nlb-refuses-mixed-targets: true}
settings: {sweep-interval: off}
load-balancers:
  edge:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080 replace=auto
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:50+canary:50
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - tag: {web: {elbsync:drain: true}, canary: {elbsync:drain: true}}
  - wait: 1m
  - tag: {edge: {elbsync:group:web:target-type: ip}}
  - wait: 1m
  - untag: {canary: [elbsync:drain]}
  - wait: 1m
  - expect:
      requests: [{to: edge:80, reaches: canary, gets: answer}]
