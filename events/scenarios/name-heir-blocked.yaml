# An alias goes with its load balancer if a stranger's record keeps the heir from taking it.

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

steps:
  - wait: 4m
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - wait: 1m
  - put-records: {public: {www.example.com AAAA: 2001:db8::1}}
  - delete: blue
  - wait: 2h

expect:
  records: {public: {www.example.com: none}}
