# One edit drops a listener, makes its group sticky, and adds a rule for that group. ELB refuses the stickiness
# while the listener stands, and the listener waits for the rule. So the rule must not wait for the stickiness.

instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:90+canary:10
      elbsync:listener:81: forward=web

steps:
  - wait: 4m
  - mark: edit
  - untag: {shop: [elbsync:listener:80]}
  - tag:
      shop:
        elbsync:group:web: match.role=web target-port=8080 attribute.stickiness.enabled=true
        elbsync:rule:81:20: header.x-beta=on forward=web:90+canary:10
  - wait: 12m

expect:
  since: edit
  listeners: {shop: [81]}
  longest-outage: {shop:81: 0s}
  problems: []
