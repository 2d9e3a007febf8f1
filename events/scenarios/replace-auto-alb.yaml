# A named group behind a listener and a weighted rule changes to IP targets, unattended. The new group takes each of the
# old one's shares once it is healthy.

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
      elbsync:group:web: match.role=web target-port=80 replace=auto
      elbsync:group:api: match.role=api target-port=8080
      elbsync:listener:80: forward=web
      elbsync:rule:80:10: path=/both forward=web:70+api:30

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:group:web: match.role=web target-port=80 replace=auto target-type=ip}}
  - wait: 3m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  requests:
    - {to: shop:80, reaches: shop/web/2}
    - {to: shop:80, path: /both, reaches: {shop/web/2: 70, api: 30}, longest-outage: 0s}
  config: {shop/web: {target-type: ip}}
  never-reached-unhealthy: [shop/web/2]
  groups: {shop: 2}
  published: {Reconcile Problem: 0}
