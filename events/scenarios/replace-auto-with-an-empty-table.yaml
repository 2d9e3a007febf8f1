# The state table is emptied while a new group is being checked, and again just after it has taken the traffic. No request
# fails, and the old group still goes.

aws:
  propagation-delay: 3m

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: replace=auto

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:listener:80: replace=auto target-type=ip}}
  - wait: 10s
  - empty-table
  - wait: 40s
  - expect: {config: {shop:80: {target-type: ip}}}
  - empty-table
  - sweep
  - wait: 30m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  withdrawn-zones: {shop: 0}
  config: {shop:80: {attribute.target_group_health.dns_failover.minimum_healthy_targets.count: 1}}
  never-reached-unhealthy: [shop/80/2]
  groups: {shop: 1}
