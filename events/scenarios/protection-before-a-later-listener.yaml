# A listener that is added later waits for a new look at the web ACL.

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
  - wait: 6m
  - set-web-acl: {site: none}
  - fault: {kind: access-denied, calls: GetWebACLForResource}
  - wait: 20m
  - tag: {site: {elbsync:listener:81: }}
  - wait: 20s
  - expect: {listeners: {site: [80]}}
  - heal
  - wait: 6m

expect:
  listeners: {site: [80, 81]}

settings:
  add-ons: waf,shield

aws:
  web-acls: [arn:aws:wafv2:us-east-1:123456789012:regional/webacl/shop/1]
