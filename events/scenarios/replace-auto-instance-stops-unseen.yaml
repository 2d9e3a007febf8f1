description: |
  A replacement waits for its sick target, whose instance then stops. ELB calls the target unused before EC2 shows the stop.
  That says nothing of checks at weight 0, so the replacement ends by itself once the instance is back and well.
load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: replace=auto target-type=ip
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - serve: {web: []}
  - tag: {shop: {elbsync:listener:80: replace=auto}}
  - wait: 3m
  - aws: {ec2-lag: 20s}
  - stop: web
  - replay: {payload: {loadBalancers: [shop]}}
  - wait: 1m
  - aws: {ec2-lag: 0s}
  - serve: {web: [80]}
  - start: web
  - wait: 15m
expect:
  config: {shop:80: {target-type: instance}}
  requests: [{to: shop:80, gets: answer}]
  problems: []
