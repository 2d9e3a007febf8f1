# A pause outlasts the message which says that a name is in sync. The name gets a new change to follow, and so does
# not stay pending. Its event is published a second time.

settings: {sweep-interval: off}

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}
  g: {count: 2, tags: {role: green}}

load-balancers:
  blue:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10, elbsync:dns-name: www.example.com}
  green:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10}

steps:
  - wait: 6m
  - mark: m
  - tag: {green: {elbsync:dns-name: g.example.com}}
  - wait: 10s
  - replay: {payload: {pause: true}}
  - wait: 15m
  - replay: {payload: {pause: false}}
  - wait: 5m

expect:
  since: m
  published: {DNS Name Ready: 2}
  problems: []
