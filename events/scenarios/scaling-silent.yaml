# Auto Scaling accepts connections and never answers. Instances are registered all the same, a warm one stays out,
# a hook's event still takes its instance out, and the problem names the endpoint.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 10m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}
  spare: {tags: {role: web}, auto-scaling-group: fleet, warm: true}
  new: {tags: {role: web}, auto-scaling-group: fleet}
  plain: {tags: {role: web}}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=60

steps:
  - wait: 3m
  - fault: {kind: hang, calls: auto-scaling}
  - launch: [new, plain]
  - wait: 19s # 4 s after they run
  - expect: {targets: {site:80: [web, new, plain]}}
  - scale-in: web-1
  - wait: 6m
  - expect:
      targets: {site:80: [web-2, web-3, new, plain]}
      problems: [Unreachable: autoscaling.us-east-1.amazonaws.com]
  - heal
  - wait: 6m

expect:
  hooks: {web-1: {elbsync-drain: completed}}
  problems: []
