description: |
  A listener serves nothing, and gets two rules at once. As soon as the later one answers, its requests are at stake,
  so the earlier one does not redirect them to a port that has no listener.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:listener:80: forward=web
steps:
  - wait: 3m
  - tag: {shop: {elbsync:rule:80:20: path-prefix=/api redirect-to=443, elbsync:rule:80:30: path=/api/cart respond=403}}
  - wait: 1m
expect:
  routes: {shop:80:30: {path: [/api/cart], respond: 403}}
  problems: [RemovalHeld: there is no listener on port 443]
