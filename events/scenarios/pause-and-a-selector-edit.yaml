# A selector is edited during a pause. No hook is completed until a full pass has read the new tags.

settings: {sweep-interval: off}

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-join: {transition: launch, timeout: 10m}

instances:
  web: {count: 2, tags: {role: web}}
  new: {tags: {role: web2}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=30}

steps:
  - wait: 6m
  - replay: {payload: {pause: true}}
  - tag: {site: {elbsync:match:role: web2}}
  - launch: new
  - wait: 10m
  - fault: {kind: throttle, calls: elb, for: 25s}
  - replay: {payload: {pause: false}}
  - wait: 25s
  - expect: {hooks: {new: {elbsync-join: waiting}}}
