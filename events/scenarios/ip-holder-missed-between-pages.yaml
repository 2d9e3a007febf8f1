description: |
  A selected instance has taken over a terminated one's address. A third is retagged between two pages of EC2's listing,
  which therefore misses the new holder. Its address stays registered all the same.
settings: {sweep-interval: off}
aws: {page-size: 1}
instances:
  first: {tags: {role: web}}
  old: {tags: {role: web}, interfaces: [{ipv4: 10.0.0.50}]}
  next: {tags: {role: web}, interfaces: [{ipv4: 10.0.0.50}]}
load-balancers:
  site:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: target-type=ip}
steps:
  - wait: 3m
  - events: {lose: all}
  - terminate: old
  - wait: 15s
  - launch: next
  - wait: 1m
  - mark: reused
  - events: normal
  - tag: {site: {elbsync:min-healthy: 1}}
  - wait: 1000ms
  - events: {lose: all}
  - tag: {first: {role: batch}}
  - wait: 5s
  - sweep
  - wait: 1m
  - expect: {since: reused, longest-outage: {site:80: 0s}, calls: {RegisterTargets: 0}}
