# A name that has long waited for its heir stays in place while the heir's tag is gone for a moment.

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

steps:
  - wait: 4m
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - untag: {blue: elbsync:dns-name}
  - wait: 20m
  - untag: {green: elbsync:dns-name}
  - wait: 2s
  - sweep
  - wait: 15s
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - wait: 1m

expect:
  record-gaps: {public: {www.example.com: 0}}
  records: {public: {www.example.com: blue}}
