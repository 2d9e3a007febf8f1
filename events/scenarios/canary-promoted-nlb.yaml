# On an NLB the canary takes over, and the old group leaves the action. It is never set to weight 0, which would close its
# connections, and it keeps its targets for 10 minutes.

aws:
  propagation-delay: 3m

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:canary: match.role=next target-port=80
      elbsync:listener:80: forward=web:90+canary:10

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:listener:80: forward=canary}}
  - untag: {shop: elbsync:group:web}
  - wait: 9m
  - expect: {requests: [{to: shop:80, reaches: canary}], targets: {shop/web: [web]}}
  - wait: 2m
  - expect: {groups: {shop: 1}}

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  closed-connections: {shop: 0}
