description: |
  A sick standby at weight 0 is taken out of an NLB's action. Its DNS failover stays off until it has left,
  or it would take the zones from the healthy group.
load-balancers:
  api:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:standby: match.role=standby target-port=8080
      elbsync:listener:80: forward=web:100+standby:0
instances:
  web: {tags: {role: web}}
  standby: {tags: {role: standby}, serves: []}
steps:
  - wait: 3m
  - tag: {api: {elbsync:listener:80: forward=web}}
expect:
  routes: {api:80: {forward: web}}
  withdrawn-zones: {api: 0}
