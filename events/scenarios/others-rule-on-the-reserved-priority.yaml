# Somebody's rule has priority 50000, where a listener's groups are kept during maintenance. Their rule stays, so the
# groups would go unchecked behind a maintenance page. The page is held until their rule has moved.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:listener:80: forward=web

steps:
  - wait: 3m
  - add-rule: {shop:80: [50000]}
  - tag: {shop: {elbsync:listener:80:respond: 503}}
  - wait: 5m
  - expect: {requests: [{to: shop:80, reaches: web}], problems: [Conflict: "50000", RemovalHeld: could not be parked]}
  - move-rule: {shop:80: {50000: 40000}}
  - wait: 1m

expect:
  requests: [{to: shop:80, gets: 503, longest-failure: 0s}, {to: shop:80, path: /50000/a, rule: 40000, gets: 403}]
  targets: {shop/web: {web: healthy}}
  problems: []
