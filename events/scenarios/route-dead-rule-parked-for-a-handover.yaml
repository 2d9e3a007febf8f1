description: |
  A rule's new conditions wait for another rule, whose group is sick. Then the rule's own group empties.
  It is parked, so that the default action answers its old requests.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:old: match.role=old target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:sick: match.role=sick target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path=/cart forward=old
instances:
  web: {tags: {role: web}}
  old: {tags: {role: old}}
  api: {tags: {role: api}}
  sick: {tags: {role: sick}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:rule:80:5: path=/cart forward=sick, elbsync:rule:80:10: path=/api forward=api}}
  - wait: 2m
  - tag: {old: {elbsync:drain: true}}
  - wait: 2m
  - expect:
      routes: {shop:80:10: {parked: true}}
      requests: [{to: shop:80, path: /cart, reaches: web, longest-outage: 0s}, {to: shop:80, path: /api, reaches: web}]
  - serve: {sick: [8080]}
  - wait: 3m
expect:
  requests: [{to: shop:80, path: /cart, reaches: sick}, {to: shop:80, path: /api, reaches: api, longest-outage: 0s}]
  problems: []
