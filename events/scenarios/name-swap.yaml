# Two load balancers that swap names, and have to wait, do not keep waking each other.

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}, serves: all}

load-balancers:
  blue:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10
      elbsync:dns-name: www.example.com
  green:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: next
      elbsync:listener:80: health-interval=10
      elbsync:dns-name: staging.example.com

steps:
  - wait: 4m
  - serve: {web: [], next: []}
  - mark: m
  - tag: {blue: {elbsync:dns-name: staging.example.com}, green: {elbsync:dns-name: www.example.com}}
  - wait: 40m
  - expect: {since: m, calls: {route53: ..400, SendMessageBatch: ..100, elb-reads: ..1500}}
  - serve: {web: all, next: all}
  - wait: 6m

expect:
  records: {public: {www.example.com: green}}
