description: |
  The function dies just before it sets a maintenance page. By the next pass the page has gone from the tags,
  so it is never set.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:next: match.role=nobody target-port=8080
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - fault: {kind: kill, calls: ModifyListener, count: 1}
  - tag: {shop: {elbsync:listener:80:respond: 503}}
  - wait: 10s
  - untag: {shop: [elbsync:listener:80:respond]}
  - tag: {shop: {elbsync:listener:80: forward=next}}
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=web}}
expect:
  longest-outage: {shop:80: 0s}
  rules: {shop:80: []}
