# A standing problem of an add-on is looked at ever more rarely, and by one message.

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
      elbsync:web-acl: arn:aws:wafv2:us-east-1:123456789012:regional/webacl/shop/1

steps:
  - fault: {kind: access-denied, calls: AssociateWebACL}
  - wait: 11m
  - expect: {calls: {GetWebACLForResource: ..30}}
  - heal
  - wait: 6m

expect:
  listeners: {site: [80]}

settings:
  add-ons: waf,shield

aws:
  web-acls: [arn:aws:wafv2:us-east-1:123456789012:regional/webacl/shop/1]
