description: |
  The tags give all the traffic to a sick group that already has its declared weight. The healthy group
  keeps its share, and a problem says why.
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
  canary: {tags: {role: canary}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=web:0+canary:10}}
  - wait: 20m
expect:
  routes: {shop:80: {forward: {web: 90, canary: 10}}}
  problems: [RemovalHeld: the other groups keep the traffic, TooFewHealthy]
