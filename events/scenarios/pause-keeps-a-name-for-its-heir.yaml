# The ten minutes for which a name outlives its tag do not run during a pause, so its heir still finds it.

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
  - untag: {blue: [elbsync:dns-name]}
  - wait: 1m
  - replay: {payload: {pause: true}}
  - wait: 1m
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - wait: 15m
  - replay: {payload: {pause: false}}
  - wait: 5m

expect:
  records: {public: {www.example.com: green}}
  record-gaps: {public: {www.example.com: 0}}
