description: |
  A stopgap serves a listener whose declared group gets an instance and loses it again. The stopgap's own instance is then drained
  for 30 s. The listener does not go back to the empty group, so the stopgap serves again after the drain.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:listener:81: forward=api
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
  next: {tags: {role: web}, serves: []}
steps:
  - wait: 3m
  - terminate: [web]
  - wait: 3m
  - forward: {shop:80: shop/api}
  - wait: 3m
  - mark: patched
  - launch: next
  - wait: 3m
  - terminate: next
  - wait: 3m
  - tag: {api: {elbsync:drain: true}}
  - wait: 30s
  - untag: {api: elbsync:drain}
  - wait: 10m
expect:
  since: patched
  longest-outage: {shop:80: 1m}
