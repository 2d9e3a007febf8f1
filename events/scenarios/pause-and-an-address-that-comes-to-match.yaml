# After a pause, an address that no selected instance holds may be somebody else's target. That is not decided
# by a selector which has been edited since: here the new one finds the address's holder, so its old port is removed.

settings: {sweep-interval: off}

instances:
  blue: {tags: {role: blue}, interfaces: [{ipv4: 10.0.0.5}]}
  green: {tags: {role: green}, interfaces: [{ipv4: 10.0.0.5}]}

target-groups:
  shared:
    target-type: ip
    tags: {elbsync:enabled: true, elbsync:match:role: blue}

load-balancers:
  theirs: {listeners: {80: shared}}

steps:
  - wait: 6m
  - events: {lose: all}
  - terminate: blue
  - wait: 1m
  - launch: green
  - replay: {payload: {pause: true}}
  - tag: {shared: {elbsync:match:role: green, elbsync:ports: 8080}}
  # No full pass follows the pause, so the first pass is a repair, which goes by the catalog.
  - fault: {kind: server-error, calls: Query, for: 10s}
  - replay: {payload: {pause: false}, expect: {error: may wait for a sweep}}
  - wait: 6m
  - events: normal
  - register: {shared: [192.168.7.7]}
  - wait: 1m
  - sweep
  - wait: 6m

expect:
  targets: {shared: ["10.0.0.5:8080", 192.168.7.7]}
