description: |
  A listener that serves nobody becomes a redirect, and gets a rule that leads to a port with no listener.
  The redirect answers by then, so the rule is held.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - terminate: [web]
  - wait: 1m
  - tag: {shop: {elbsync:listener:80: redirect-host=www.example.org, elbsync:rule:80:20: path=/old redirect-to=443}}
expect:
  rules: {shop:80: []}
  requests: [{to: shop:80, path: /old, gets: answer}]
