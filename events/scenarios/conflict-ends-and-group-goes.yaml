# A stranger's listener uses a group that elbsync was about to delete, and lets go of it minutes later.
# ELB takes a while to free the group, which is no new conflict, and the group goes without a sweep.

settings: {sweep-interval: off}
aws: {in-use-lag: 30s}

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80:

target-groups:
  other: {}

steps:
  - wait: 3m
  - untag: {site: [elbsync:listener:80]}
  - wait: 2s
  - forward: {site:90: site:80}
  - wait: 5m
  - expect: {problems: [Conflict]}
  - forward: {site:90: other}
  - wait: 3m

expect:
  groups: {site: 0}
  problems: []
