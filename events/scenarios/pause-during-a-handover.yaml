# A pause begins while a drained last target waits for its share to move. After the pause, the share still moves first.

settings: {sweep-interval: off}

aws: {propagation-delay: 10s}

instances:
  web: {count: 2, tags: {role: web}}
  canary: {tags: {role: canary}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:canary: match.role=canary target-port=80
      elbsync:listener:80: forward=web:50+canary:50

steps:
  - wait: 6m
  - mark: m
  - tag: {canary: {elbsync:drain: true}}
  - wait: 1500ms
  - replay: {payload: {pause: true}}
  - wait: 1m
  - replay: {payload: {pause: false}}
  - wait: 2m

expect:
  since: m
  longest-outage: {shop:80: 0s}
