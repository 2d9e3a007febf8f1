description: |
  A function dies just before it removes a group's last address. By the time its work is done again, another instance answers there.
  The ledger already calls the target removing, and the group's share still moves before it leaves.
settings: {sweep-interval: off}
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:api: match.role=api target-port=8080 target-type=ip
      elbsync:group:web: match.role=web target-port=8080 target-type=ip
      elbsync:listener:80: forward=api:90+web:10
instances:
  api: {tags: {role: api}}
  web: {tags: {role: web}, interfaces: [{ipv4: 10.0.0.50}]}
  next: {tags: {role: batch}, interfaces: [{ipv4: 10.0.0.50}]}
steps:
  - wait: 3m
  - fault: {kind: kill, calls: DeregisterTargets, count: 1}
  - terminate: web
  - wait: 15s
  - launch: next
  - wait: 40s
  - mark: answering
  - wait: 5m
expect:
  since: answering
  longest-outage: {shop:80: 0s}
  targets: {shop/web: []}
  routes: {shop:80: {forward: {api: 90, web: 0}}}
