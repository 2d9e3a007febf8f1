# Port 81 never turns healthy. It was declared just before a long pause, so it still counts as the successor of port 80.

settings: {sweep-interval: off}

instances:
  web: {count: 2, tags: {role: web}, serves: [80]}

load-balancers:
  site:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}

steps:
  - wait: 6m
  - mark: m
  - tag: {site: {elbsync:listener:81: ""}}
  - wait: 10s
  - replay: {payload: {pause: true}}
  - wait: 10s
  - untag: {site: [elbsync:listener:80]}
  - wait: 15m
  - replay: {payload: {pause: false}}
  - wait: 2m

expect:
  listeners: {site: [80, 81]}
