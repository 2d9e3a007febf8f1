description: |
  The function is killed as it creates a listener, and the tag then becomes a redirect. Nothing served, so nothing is held.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:81: forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - fault: {kind: kill, calls: CreateListener}
  - tag: {shop: {elbsync:listener:80: forward=web:90+canary:10}}
  - wait: 10s
  - tag: {shop: {elbsync:listener:80: redirect-to=443}}
  - wait: 4m
  - heal
  - wait: 3m
expect:
  listeners: {shop: [80, 81]}
