# If the message that follows the hooks cannot be sent, the event comes back before the hook times out.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-drain: {transition: terminate, timeout: 2m, default-result: continue}
      elbsync-join: {transition: launch, timeout: 5m}

instances:
  web: {count: 3, tags: {role: web}, auto-scaling-group: fleet}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: target-type=ip health-interval=10 attribute.deregistration_delay.timeout_seconds=300

steps:
  - wait: 3m
  - fault: {kind: server-error, calls: sqs, function: register, for: 10s}
  - scale-in: web-1
  - wait: 8m

expect:
  undrained: 0
