# Two VPCs use the same addresses. A wrong selector matches only a stopped instance in the other VPC.
# The serving target has that instance's address, but is not that instance, so it is held and not removed.

instances:
  web: {tags: {role: web}, interfaces: [{ipv4: 10.0.0.5}]}
  twin: {vpc: other, tags: {role: staging}, interfaces: [{ipv4: 10.0.0.5}]}

load-balancers:
  site:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip

steps:
  - launch: twin
  - wait: 3m
  - stop: twin
  - wait: 2m
  # With the table emptied, only its address ties the serving target to an instance.
  - events: {lose: all}
  - empty-table
  - tag: {site: {elbsync:match:role: staging}}
  - replay:
      payload: {loadBalancers: [site]}
      expect: {changes: [StartExecution], problems: [RemovalHeld]}

expect:
  targets:
    site:80: {web: healthy}
