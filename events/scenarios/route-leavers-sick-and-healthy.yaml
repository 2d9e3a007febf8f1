description: |
  Two groups are to leave, and one of them is sick. The new group that is healthy first gets its declared share,
  the sick group no more than it had, and the healthy one the rest.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:sick: match.role=sick target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:next: match.role=next target-port=8080
      elbsync:listener:80: forward=web:90+sick:10
instances:
  web: {tags: {role: web}}
  sick: {tags: {role: sick}, serves: []}
  canary: {tags: {role: canary}}
  next: {tags: {role: next}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=next:90+canary:10}}
  - wait: 3m
expect:
  routes: {shop:80: {forward: {web: 81, sick: 9, canary: 10, next: 0}}}
