# The holder still wakes its heir if its first pass after the edit fails.

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  blue:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10, elbsync:dns-name: www.example.com}
  green:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10}

steps:
  - wait: 4m
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - wait: 6m30s
  - fault: {kind: server-error, calls: route53, for: 8s}
  - untag: {blue: [elbsync:dns-name]}
  - wait: 90s
  - expect: {records: {public: {www.example.com: green}}, problems: []}
  - wait: 10m
