# After a long pause, a name's heir is looked at again until its new targets are healthy.

settings: {sweep-interval: off}

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}
  h: {count: 2, tags: {role: green}}
  g: {count: 2, tags: {role: green}}

load-balancers:
  blue:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10, elbsync:dns-name: www.example.com}
  green:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: green, elbsync:listener:80: health-interval=10}

steps:
  - wait: 6m
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - wait: 5s
  - untag: {blue: [elbsync:dns-name]}
  - wait: 10s
  - replay: {payload: {pause: true}}
  - stop: g
  - launch: h
  - wait: 15m
  - replay: {payload: {pause: false}}
  - wait: 30m

expect:
  records: {public: {www.example.com: green}}
  problems: []
