# A launch that a pause has held gets its hook's whole timeout to turn healthy.

settings: {sweep-interval: off}

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-join: {transition: launch, timeout: 90s}

instances:
  web: {count: 2, tags: {role: web}, auto-scaling-group: fleet}
  new: {tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=30}

steps:
  - wait: 6m
  - replay: {payload: {pause: true}}
  - launch: new
  - wait: 10m8s
  - replay: {payload: {pause: false}}
  - wait: 4m

expect:
  hooks: {new: {elbsync-join: completed}}
