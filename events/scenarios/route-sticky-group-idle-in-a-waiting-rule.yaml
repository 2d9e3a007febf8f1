description: |
  An emptied group waits at weight 0 in two rules. One is to hand a path to another, and the group is made sticky and gets its instance back.
  The first rule waits for the second, that rule for the group's settings, and those for both rules to be sticky.
  So the first rule becomes sticky while it waits.
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/old forward=api:50+web:50
      elbsync:rule:80:20: path-prefix=/api forward=api:90+web:10
steps:
  - wait: 2m
  - tag: {api: {elbsync:drain: true}}
  - wait: 1m
  - mark: serving
  - untag: {api: elbsync:drain}
  - tag:
      shop:
        elbsync:group:api: match.role=api target-port=8080 attribute.stickiness.enabled=true
        elbsync:rule:80:10: path-prefix=/api forward=api
        elbsync:rule:80:20: path-prefix=/shop forward=api:90+web:10
  - wait: 4m
  - expect: {routes: {shop:80:10: {forward: api}}}
expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
