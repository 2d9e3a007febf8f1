description: |
  A target leaves a group that fails open and joins it again, and stale reads go on showing it as it was before.
  It carries nothing until ELB has checked it, so the target that does is not removed in its favour.
settings: {sweep-interval: off}
aws: {staleness: 22s}
instances:
  blue: {tags: {role: blue}, serves: [80]}
  other: {tags: {role: blue}, serves: [80]}
load-balancers:
  web:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: blue, elbsync:listener:80: health-port=7101}
steps:
  - wait: 5m
  - mark: before
  - tag: {other: {role: green}}
  - wait: 2s
  - fault: {kind: stale, calls: DescribeTargetHealth, for: 8s}
  - tag: {other: {role: blue}}
  - wait: 2s
  - tag: {blue: {role: green}}
  - wait: 5m
expect:
  since: before
  longest-outage: {web:80: 0s}
  targets: {web:80: [other]}
