description: |
  The table is emptied, and the traffic moves just after the first pass, as it would if an earlier pass were still under way.
  It goes back to the declared group only once that is healthy again.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web:1+api:0
instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}
steps:
  - wait: 3m
  - mark: serving
  - empty-table
  - replay: {payload: {loadBalancers: [$shop]}}
  - forward: {shop:80: shop/api}
  - wait: 3m
expect:
  since: serving
  requests: [{to: shop:80, reaches: web, longest-outage: 0s}]
  problems: []
