description: |
  The table is emptied, and a page appears just after the first pass, as it would if an earlier pass were still under way.
  The page stays until its group is healthy.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - mark: serving
  - empty-table
  - replay: {payload: {loadBalancers: [$shop]}}
  - respond: {shop:80: 503}
  - wait: 3m
expect:
  since: serving
  never-reached-unhealthy: [shop/web]
  requests: [{to: shop:80, reaches: web, longest-failure: 0s}]
  rules: {shop:80: []}
