description: |
  A group is to leave a TLS listener's action, and to become sticky. While the sick group that is to follow it
  keeps it there, the action is not made sticky, which ELB would refuse, and both edits are reported as held.
aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]
load-balancers:
  api:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=web target-port=8081
      elbsync:group:next: match.role=next target-port=8080
      elbsync:listener:443: protocol=TLS forward=web:50+api:50
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/shop
instances:
  web: {tags: {role: web}}
  next: {tags: {role: next}, serves: []}
steps:
  - wait: 3m
  - tag: {api: {elbsync:listener:443: protocol=TLS forward=next}}
  - wait: 1m
  - tag: {api: {elbsync:group:api:attribute.stickiness.enabled: true}}
  - wait: 40m
  - expect:
      problems: [ReplacementRequired, RemovalHeld: cannot become sticky]
  - untag: {api: [elbsync:group:api:attribute.stickiness.enabled]}
  - serve: {next: all}
  - wait: 10m
expect:
  routes: {api:443: {forward: next}}
  problems: []
