# A Classic load balancer that is made again has its old ARN and a new DNS name, so the old alias goes at once.

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}, serves: all}

load-balancers:
  old:
    type: classic
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:dns-name: www.example.com
      elbsync:shield: true

steps:
  - wait: 4m
  - delete: old
  - create: old
  - untag: {old: elbsync:dns-name}
  - wait: 5m
  - expect: {records: {public: {www.example.com: none}}}

settings:
  add-ons: shield
