description: |
  The function is killed as it turns a redirect into a page, and then the listener's tag goes.
  The redirect that is still there is elbsync's own, so the listener is deleted.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:listener:80: redirect-host=www.example.org
      elbsync:listener:81: forward=web
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - fault: {kind: kill, calls: ModifyListener}
  - tag: {shop: {elbsync:listener:80: respond=503}}
  - wait: 10s
  - untag: {shop: [elbsync:listener:80]}
  - wait: 10m
expect:
  listeners: {shop: [81]}
  problems: []
