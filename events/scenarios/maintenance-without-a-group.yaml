# A listener only responds, and its rules only redirect. It needs no selector and gets no group, and the load balancer is
# ready all the same.

instances:
  web: {tags: {role: web}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:listener:80: respond=404 respond-type=application/json
      elbsync:rule:80:10: host=old.example.com redirect-host=www.example.com
      elbsync:rule:80:20: path=/help redirect-path=/docs

steps:
  - wait: 3m

expect:
  requests:
    - {to: shop:80, gets: 404}
    - {to: shop:80, host: old.example.com, path: /help, rule: 10, gets: redirect}
    - {to: shop:80, path: /help, rule: 20, gets: redirect}
  routes: {shop:80: {respond-type: application/json}, shop:80:20: {redirect-path: /docs}}
  groups: {shop: 0}
  published: {Load Balancer Ready: 1}
  problems: []
