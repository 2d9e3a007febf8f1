# One rule gets other conditions, a fixed response, a redirect and then another group. Each edit is made in place, and a
# group gets the rule's requests only once it is healthy.

aws:
  propagation-delay: 20s

instances:
  web: {count: 2, tags: {role: web}}
  api: {tags: {role: api}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path-prefix=/api forward=api

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:rule:80:10: host=.example.com method=POST header.x-beta=yes source-ip=10.0.0.0/8 forward=api}}
  - wait: 30s
  - expect:
      requests:
        - {to: shop:80, host: a.example.com, method: POST, header.x-beta: yes, source-ip: 10.1.2.3, reaches: api}
        - {to: shop:80, host: example.com, method: POST, header.x-beta: yes, source-ip: 10.1.2.3, reaches: web}
        - {to: shop:80, path: /api/cart, reaches: web}
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/api respond=410 respond-body=Gone}}
  - wait: 2m
  - expect: {requests: [{to: shop:80, path: /api/cart, gets: 410}]}
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/api redirect-path=/moved}}
  - wait: 2m
  - expect: {requests: [{to: shop:80, path: /api/cart, gets: redirect}]}
  - tag: {shop: {elbsync:rule:80:10: path-prefix=/api forward=api}}
  - wait: 2m
  - tag: {shop: {elbsync:group:v2: match.role=api target-port=9090, elbsync:rule:80:10: path-prefix=/api forward=v2}}
  - wait: 10s
  - expect: {requests: [{to: shop:80, path: /api/cart, reaches: api}]}
  - wait: 1m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  requests: [{to: shop:80, path: /api/cart, reaches: v2, longest-outage: 0s}]
  never-reached-unhealthy: [shop/api, shop/v2]
  calls: {DeleteRule: ..1} # at most the parked one
