# Somebody changes weights, rules, a certificate and a listener attribute, and every event is lost. The sweep puts them
# all back.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop, arn:aws:acm:us-east-1:123456789012:certificate/old]

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:canary: match.role=next target-port=80
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web:90+canary:10
      elbsync:listener:443:extra-certificate.old: arn:aws:acm:us-east-1:123456789012:certificate/old
      elbsync:listener:443:listener-attribute.routing.http.response.server.enabled: false
      elbsync:rule:443:10: path=/beta forward=canary
      elbsync:rule:443:20: path=/ping respond=200

steps:
  - wait: 3m
  - &declared
    expect:
      requests:
        - {to: shop:443, reaches: {web: 90, canary: 10}}
        - {to: shop:443, path: /beta, rule: 10, reaches: canary}
        - {to: shop:443, path: /ping, rule: 20, gets: 200}
      rules: {shop:443: [10, 20]}
      extra-certificates: {shop:443: [arn:aws:acm:us-east-1:123456789012:certificate/old]}
      config: {shop:443: {listener-attribute.routing.http.response.server.enabled: false}}
  - events: {lose: all}
  - forward: {shop:443: {web: 1, canary: 99}}
  - route: {shop:443:10: {path: /other, forward: web}}
  - move-rule: {shop:443: {20: 25}}
  - remove-certificate: {shop:443: [arn:aws:acm:us-east-1:123456789012:certificate/old]}
  - edit: {shop:443: {listener-attribute.routing.http.response.server.enabled: true}}
  - wait: 6m
  - *declared

expect:
  problems: []
