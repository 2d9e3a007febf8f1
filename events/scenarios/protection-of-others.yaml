# A web ACL and a protection that were there first stay when the tags go. Somebody's different web ACL is replaced only with force.

settings: {add-ons: "waf,shield"}
aws:
  web-acls: [&shop "arn:aws:wafv2:us-east-1:123456789012:regional/webacl/shop/1", &strict "arn:aws:wafv2:us-east-1:123456789012:regional/webacl/strict/2"]

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10

steps:
  - wait: 3m
  - set-web-acl: {site: *shop}
  - protect: site
  - tag: {site: {elbsync:web-acl: *shop, elbsync:shield: true}}
  - wait: 1m
  - untag: {site: [elbsync:web-acl, elbsync:shield]}
  - wait: 6m
  - expect: {web-acl: {site: *shop}, protection: {site: other}, problems: []}
  - tag: {site: {elbsync:web-acl: *strict}}
  - wait: 1m
  - expect: {web-acl: {site: *shop}, problems: [Conflict: which elbsync did not attach]}
  - replay: {payload: {loadBalancers: [site], force: true}, expect: {changes: [AssociateWebACL]}}

expect:
  web-acl: {site: *strict}
  problems: []
