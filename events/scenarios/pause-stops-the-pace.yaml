# A group halves for each ten minutes of holding, but a pause does not count towards them.

settings: {sweep-interval: off}

instances:
  web: {count: 19, tags: {role: web}}
  last: {tags: {role: web}}

load-balancers:
  site:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}

steps:
  - wait: 6m
  - untag: {web: role}
  - wait: 1m
  - replay: {payload: {pause: true}}
  - mark: m
  - wait: 15m
  - replay: {payload: {pause: false}}
  - wait: 30s
  - expect: {since: m, calls: {DeregisterTargets: 0}}
  - tag: {web: {role: web}}
