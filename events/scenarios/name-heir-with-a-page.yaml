# A name does not move to a load balancer that only answers 503.

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}, serves: []}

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
      elbsync:listener:80:respond: 503

steps:
  - wait: 4m
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - untag: {blue: elbsync:dns-name}
  - wait: 2m

expect:
  records: {public: {www.example.com: blue}}
