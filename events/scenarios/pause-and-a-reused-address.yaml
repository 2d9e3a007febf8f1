# During a pause an instance ends, and its address passes to somebody else's target in a group of the user's own.
# Resuming leaves that target alone, and still removes the one that is dead.

instances:
  web-a: {tags: {role: web}, interfaces: [{ipv4: 10.0.0.5}]}
  web-b: {tags: {role: web}, interfaces: [{ipv4: 10.0.0.6}]}
  web-c: {tags: {role: web}, interfaces: [{ipv4: 10.0.0.7}]}
  task: {tags: {role: ecs}, interfaces: [{ipv4: 10.0.0.5}]}

target-groups:
  shared:
    target-type: ip
    tags: {elbsync:enabled: true, elbsync:match:role: web}

load-balancers:
  theirs: {listeners: {80: shared}}

steps:
  - wait: 6m
  - replay: {payload: {pause: true}}
  - deregister: {shared: [10.0.0.5]}
  - terminate: [web-a, web-b]
  - wait: 3h
  - launch: task
  - wait: 1m
  - register: {shared: [10.0.0.5]}
  - wait: 10m
  - replay: {payload: {pause: false}}
  - wait: 12m

expect:
  targets: {shared: {10.0.0.5: healthy, 10.0.0.7: healthy}}
