description: |
  The edits of a listener and of its rule are held, and somebody deletes the listener. Both are put back as they were.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web:90+canary:10
      elbsync:rule:80:10: path-prefix=/api forward=api
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: redirect-to=443, elbsync:rule:80:10: path-prefix=/api redirect-to=443}}
  - wait: 2m
  - delete-listener: [shop:80]
  - wait: 2m
expect:
  routes: {shop:80: {forward: {web: 90, canary: 10}}, shop:80:10: {forward: api}}
