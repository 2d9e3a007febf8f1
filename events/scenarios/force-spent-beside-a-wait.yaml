# A forced switch is denied while another group is still waiting to be deleted. The force is spent
# all the same, so traffic does not move by itself when the denial ends.

aws: {in-use-lag: 100s}

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80:
      elbsync:listener:81:

steps:
  - wait: 3m
  - tag: {site: {elbsync:listener:80: target-type=ip}}
  - wait: 1m
  - untag: {site: [elbsync:listener:81]}
  - wait: 2s
  - fault: {kind: access-denied, calls: ModifyListener, for: 30s}
  - replay: {payload: {loadBalancers: [site], force: true}, expect: {problems: [AccessDenied]}}
  - wait: 10m

expect:
  config: {site:80: {target-type: instance}}
  problems: [ReplacementRequired]
