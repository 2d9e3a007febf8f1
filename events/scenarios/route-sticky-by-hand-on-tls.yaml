description: |
  Somebody has made a group sticky by hand, and then the tags have it share a TLS listener, which ELB does not allow.
  elbsync does not try that write. It names the group and the setting that ends the conflict.
aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]
load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:listener:443: protocol=TLS forward=api
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/shop
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - edit: {shop/web: {attribute.stickiness.enabled: true}}
  - wait: 1m
  - mark: edit
  - tag: {shop: {elbsync:listener:443: protocol=TLS forward=api:50+web:50}}
  - wait: 3m
  - expect:
      since: edit
      calls: {ModifyListener: 0}
      problems: [Conflict: attribute.stickiness.enabled=false]
  - tag: {shop: {elbsync:group:web: match.role=web target-port=8080 attribute.stickiness.enabled=false}}
  - wait: 3m
expect:
  routes: {shop:443: {forward: {api: 50, web: 50}}}
  longest-outage: {shop:443: 0s}
  problems: []
