description: |
  A target leaves a group, and stale reads go on showing it. Before any pass has entered it in the ledger again,
  the selector slips, and matches only its instance. That target carries nothing, so the one that does is not removed in its favour.
settings: {sweep-interval: off}
aws: {staleness: 25s}
instances:
  blue: {tags: {role: blue}}
  other: {tags: {role: blue}}
load-balancers:
  web:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: blue, elbsync:listener:80: ""}
steps:
  - wait: 5m
  - mark: before
  - tag: {other: {role: green}}
  - wait: 2s
  - fault: {kind: stale, calls: DescribeTargetHealth, for: 8s}
  - tag: {web: {elbsync:match:role: green}}
  - wait: 10s
  - tag: {web: {elbsync:match:role: blue}}
  - wait: 5m
expect:
  since: before
  longest-outage: {web:80: 0s}
  targets: {web:80: [blue]}
