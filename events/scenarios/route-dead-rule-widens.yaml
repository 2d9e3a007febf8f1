description: |
  A rule whose group is empty is edited to take other requests, which are being served, to a new group.
  It takes them only once that group is healthy.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:old: match.role=old target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/old forward=old
instances:
  web: {tags: {role: web}}
  old: {tags: {role: old}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - terminate: [old]
  - wait: 1m
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/api forward=api}}
expect:
  requests: [{to: shop:80, path: /api, reaches: api, longest-outage: 0s}]
