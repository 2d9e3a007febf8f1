# ELB's reads fall behind just after a load balancer was set up, so its readiness run takes it for
# deleted and ends. A new run is started without waiting for a sweep, and announces it once.

settings: {sweep-interval: off, dns-poll-interval: 1s}

load-balancers:
  api:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80:

steps:
  - wait: 3s
  - aws: {elb-lag: 20s}
  - wait: 10s
  - aws: {elb-lag: 0s}
  - wait: 3m

expect:
  published: {Load Balancer Ready: 1, Load Balancer Not Ready: 0}
  calls: {StartExecution: 2}
  groups: {api: 1}
