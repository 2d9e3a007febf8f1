# An operator pauses, and narrows a selector. An instance event that overtakes the first full pass does not go by the old one.

settings: {sweep-interval: off}

instances:
  web: {count: 2, tags: {role: web, env: prod}}
  staging: {tags: {role: web, env: staging}}

load-balancers:
  site:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}

steps:
  - wait: 6m
  - replay: {payload: {pause: true}}
  - mark: paused
  - tag: {site: {elbsync:match:env: prod}}
  - wait: 10m
  - launch: staging
  - wait: 1m
  - fault: {kind: throttle, calls: elb, function: reconcile, for: 40s}
  - replay: {payload: {pause: false}}
  - wait: 3m

expect:
  since: paused
  calls: {RegisterTargets: 0}
  targets: {site:80: [web]}
