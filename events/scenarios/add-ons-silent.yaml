# Shield, WAF and then Route 53 accept connections and never answer. Instances are registered, a deleted listener is repaired, a name
# is made, and each problem names its endpoint. Only a listener that was never open waits.

settings: {add-ons: "waf,shield"}
aws:
  web-acls: [&shop "arn:aws:wafv2:us-east-1:123456789012:regional/webacl/shop/1", &strict "arn:aws:wafv2:us-east-1:123456789012:regional/webacl/strict/2"]

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}
  new: {tags: {role: web}}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10
      elbsync:web-acl: *shop

steps:
  - wait: 4m
  - fault: {kind: hang, calls: shield}
  - fault: {kind: hang, calls: waf}
  - tag: {site: {elbsync:web-acl: *strict, elbsync:shield: true, elbsync:dns-name: www.example.com, elbsync:listener:81: ""}}
  - wait: 3s
  - expect: {records: {public: {www.example.com: site}}}
  - wait: 1m
  - fault: {kind: hang, calls: route53}
  - tag: {site: {elbsync:dns-name: www.example.com api.example.com}}
  - launch: new
  - wait: 17s # 2 s after it runs
  - expect: {targets: {site:80: [web, new]}}
  - delete-listener: site:80
  - wait: 3s
  - expect: {listeners: {site: [80]}}
  - wait: 25m
  - expect:
      listeners: {site: [80]}
      problems:
        - Unreachable: shield.us-east-1.amazonaws.com
        - Unreachable: wafv2.us-east-1.amazonaws.com
        - Unreachable: route53.amazonaws.com
  - heal
  - wait: 6m

expect:
  listeners: {site: [80, 81]}
  records: {public: {api.example.com: site}}
  protection: {site: elbsync}
  problems: []
