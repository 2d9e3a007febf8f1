description: |
  A target is held in a group, and then nothing forwards to that group any more. ELB will never call
  its successor healthy, so the hold ends once the last requests have left.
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
  - tag: {canary: {role: spare}}
  - wait: 45s
  - tag: {shop: {elbsync:listener:80: forward=web}}
  - wait: 30s
  - expect:
      targets: {shop/canary: [canary]}
  - wait: 3m
expect:
  targets: {shop/canary: []}
  problems: []
