# The only instance of a canary is drained, then gets a Spot warning, and then stops. Each time the canary gives its share
# back, and takes it again once it is healthy. Only the stop, which comes unannounced, fails any request.

aws:
  propagation-delay: 10s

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
  - tag: {next: {elbsync:drain: true}}
  - wait: 1m
  - &yielded {expect: {requests: [{to: shop:80, reaches: web}], targets: {shop/canary: []}}}
  - wait: 12m
  - untag: {next: elbsync:drain}
  - wait: 2m
  - &shared {expect: {requests: [{to: shop:80, reaches: {web: 90, canary: 10}}]}}

  - spot-warning: next
  - wait: 2m
  - *yielded
  - stop: next
  - wait: 1m
  - start: next
  - wait: 2m
  - *shared
  - expect: {since: serving, longest-outage: {shop:80: 0s}, withdrawn-zones: {shop: 0}}

  - stop: next
  - wait: 1m
  - *yielded
  - start: next
  - wait: 2m
  - *shared

expect:
  since: serving
  longest-outage: {shop:80: 15s} # the stop, and the time that ELB takes to spread a change
  closed-connections: {shop: 0}
  problems: []
