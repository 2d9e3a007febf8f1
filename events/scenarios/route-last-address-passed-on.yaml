description: |
  A group's last instance is terminated, and an instance that no group selects takes its address before elbsync hears of that.
  The address answers again, so the group's share moves before the address leaves.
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
  - events: {delay: 2m}
  - terminate: web
  - wait: 15s
  - launch: next
  - wait: 1m
  - events: normal
  - mark: answering
  - wait: 3m
expect:
  since: answering
  longest-outage: {shop:80: 0s}
  targets: {shop/web: []}
  routes: {shop:80: {forward: {api: 90, web: 0}}}
