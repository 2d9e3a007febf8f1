description: |
  The tags raise a sick group's weight, and another group then empties. The sick group's weight stays as it was.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:sick: match.role=sick target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:60+sick:30+canary:10
instances:
  web: {tags: {role: web}}
  sick: {tags: {role: sick}, serves: []}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=web:60+sick:50+canary:10}}
  - wait: 30s
  - tag: {web: {elbsync:drain: true}}
  - wait: 2m
expect:
  routes: {shop:80: {forward: {web: 0, sick: 30, canary: 10}}}
