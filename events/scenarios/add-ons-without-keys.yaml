# Without its context key an add-on's service is never called, its tag is a problem that names the key, and the rest holds.

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10
      elbsync:web-acl: arn:aws:wafv2:us-east-1:123456789012:regional/webacl/shop/1
      elbsync:shield: true
      elbsync:dns-name: www.example.com

steps:
  - wait: 6m

expect:
  targets: {site:80: {web: healthy}}
  published: {Load Balancer Ready: 1}
  calls: {route53: 0, waf: 0, shield: 0}
  problems: [AddOnDisabled: elbsync:hosted-zones, AddOnDisabled: waf in the context key, AddOnDisabled: shield in the context key]
