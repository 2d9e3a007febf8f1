description: |
  A name's holder drops it, takes it back and drops it again, and the heir reads the holder's tags only while they lack it.
  The grace counts from the second time.
settings: {sweep-interval: off}
hosted-zones:
  public: {name: example.com}
instances:
  web: {tags: {role: web}}
load-balancers:
  blue:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: "", elbsync:dns-name: www.example.com}
  green:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}
steps:
  - wait: 4m
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - untag: {blue: elbsync:dns-name}
  - wait: 4s
  - tag: {blue: {elbsync:dns-name: www.example.com}}
  - wait: 13s
  - untag: {blue: elbsync:dns-name}
  - wait: 15s
  - expect: {records: {public: {www.example.com: blue}}}
  - wait: 15s
expect:
  records: {public: {www.example.com: green}}
  record-gaps: {public: {www.example.com: 0}}
