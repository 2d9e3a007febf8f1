# Somebody sets a group's weight to 0 on an NLB, and tags go before that is repaired. A drain goes ahead during
# the grace, so the group's DNS failover is switched off first. The attribute whose tag has gone stays meanwhile.

instances:
  web: {tags: {role: web}}
  api: {tags: {role: api}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:api:attribute.deregistration_delay.timeout_seconds: 30
      elbsync:listener:80: forward=web:1+api:1

steps:
  - wait: 4m
  - forward: {shop:80: {shop/web: 1, shop/api: 0}}
  - untag: {shop: [elbsync:listener:80, elbsync:group:api:attribute.deregistration_delay.timeout_seconds]}
  - tag: {api: {elbsync:drain: true}}
  - wait: 10s
  - expect:
      config:
        shop/api:
          attribute.target_group_health.dns_failover.minimum_healthy_targets.count: off
          attribute.deregistration_delay.timeout_seconds: 30
  - wait: 5m
