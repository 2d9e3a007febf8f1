# A pause stops the add-ons too, both those that are to be made and those that are to go. The function that cannot
# write plans them meanwhile, and the protection gets the copied tags.

settings: {add-ons: "waf,shield", copy-tags: "CostCenter, Team", sweep-interval: off}
aws:
  web-acls: [&shop "arn:aws:wafv2:us-east-1:123456789012:regional/webacl/shop/1"]

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    type: application
    tags:
      CostCenter: shop
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10
      elbsync:rule:80:10: path=/gone respond=410
      elbsync:dns-name: old.example.com

steps:
  - wait: 6m
  - replay: {payload: {pause: true}}
  - mark: paused
  - tag: {site: {elbsync:web-acl: *shop, elbsync:shield: true, elbsync:dns-name: www.example.com}}
  - wait: 30m
  - replay:
      function: sweep
      payload: {loadBalancers: [site], dryRun: true}
      expect: {dry-run: true}
  - replay: {function: sweep, payload: {instances: [$web-1], explain: true}, expect: {dry-run: true, changes: []}}
  - expect:
      since: paused
      calls: {ChangeResourceRecordSets: 0, AssociateWebACL: 0, CreateProtection: 0}
  - replay: {payload: {pause: false}}
  - wait: 15m

expect:
  records: {public: {www.example.com: site, old.example.com: none}}
  web-acl: {site: *shop}
  protection: {site: elbsync}
  problems: []
