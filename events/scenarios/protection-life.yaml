# The first listener waits for the web ACL. Both add-ons are repaired and edited, and removing their tags undoes them after the grace.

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
      elbsync:web-acl: *shop
      elbsync:shield: true

steps:
  - wait: 55s # WAF refuses a load balancer that is still being provisioned
  - expect: {listeners: {site: []}, protection: {site: elbsync}, problems: []}
  - wait: 25s
  - expect: {listeners: {site: [80]}, web-acl: {site: *shop}}
  - set-web-acl: {site: none}
  - wait: 5m
  - expect: {web-acl: {site: *shop}}
  - tag: {site: {elbsync:web-acl: *strict}}
  - wait: 10s
  - expect: {web-acl: {site: *strict}, calls: {DisassociateWebACL: 0}}
  - untag: {site: [elbsync:web-acl, elbsync:shield]}
  - wait: 15s
  - expect: {web-acl: {site: *strict}, protection: {site: elbsync}}
  - wait: 20s
  - expect: {web-acl: {site: none}, protection: {site: none}}
  - tag: {site: {elbsync:shield: true}}
  - wait: 10s
  - delete: site
  - wait: 15s

expect:
  protection: {site: none}
  calls: {CreateProtection: 2}
  problems: []
