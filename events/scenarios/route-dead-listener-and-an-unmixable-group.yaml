description: |
  A listener's only group with a share has emptied. An edit gives the traffic to a healthy standby and to a group that the NLB
  refuses beside it. The standby takes over all the same.
aws: {nlb-refuses-mixed-targets: true}
load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:standby: match.role=standby target-port=8080
      elbsync:group:web: match.role=web target-port=8080 target-type=ip
      elbsync:listener:80: forward=api:100+standby:0
instances:
  api: {tags: {role: api}}
  standby: {tags: {role: standby}}
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - terminate: api
  - wait: 1m
  - tag: {shop: {elbsync:listener:80: forward=standby:50+web:50}}
  - wait: 5s
  - mark: edited
  - wait: 2m
  - expect: {problems: [ReplacementRequired: cannot be health-checked]}
  - tag: {shop: {elbsync:listener:80: forward=standby}}
  - wait: 1m
expect:
  since: edited
  longest-outage: {shop:80: 0s}
  problems: []
