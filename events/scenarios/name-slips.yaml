# A lost reply and a killed function still end in an announcement. A mistyped key, a wrong value and a switched-off
# load balancer take no name away, and a wrong value holds up no instance.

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
      elbsync:dns-name: www.example.com

steps:
  - fault: {kind: reply-lost, calls: ChangeResourceRecordSets, count: 1}
  - fault: {kind: kill, calls: StartExecution, skip: 1, count: 1}
  - wait: 6m
  - expect: {published: {DNS Name Ready: 1}, problems: []}
  - untag: {site: elbsync:dns-name}
  - tag: {site: {elbsync:dns-nmae: www.example.com}}
  - wait: 20m
  - untag: {site: elbsync:dns-nmae}
  - tag: {site: {elbsync:dns-name: "https://www.example.com", elbsync:listener:81: ""}}
  - launch: new
  - wait: 20m
  - expect: {problems: [InvalidAddOn: is not a DNS name], targets: {site:81: [web, new]}}
  - tag: {site: {elbsync:enabled: false}}
  - untag: {site: elbsync:dns-name}
  - wait: 20m
  - tag: {site: {elbsync:enabled: true, elbsync:dns-name: www.example.com}}
  - wait: 2m

expect:
  record-gaps: {public: {www.example.com: 0}}
  published: {DNS Name Ready: 1}
  problems: []
