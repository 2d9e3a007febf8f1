# With no tag left a load balancer counts as switched off. What was made for it still goes when it is deleted.

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}, serves: all}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10
      elbsync:shield: true
      elbsync:dns-name: www.example.com

steps:
  - wait: 4m
  - untag: {site: [elbsync:shield, elbsync:dns-name, elbsync:enabled, elbsync:match:role, elbsync:listener:80]}
  - wait: 2h
  - expect: {records: {public: {www.example.com: site}}}
  - delete: site
  - wait: 20m

expect:
  protection: {site: none}
  records: {public: {www.example.com: none}}

settings:
  add-ons: waf,shield

aws:
  web-acls: [arn:aws:wafv2:us-east-1:123456789012:regional/webacl/shop/1]
