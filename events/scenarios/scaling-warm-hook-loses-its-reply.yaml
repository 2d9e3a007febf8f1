description: |
  The call that lets an instance into the warm pool takes effect, but its reply is lost. The instance is scaled out at once, while
  reads still show its first wait. elbsync does not repeat the call, which would let the instance into service before it is healthy.
aws: {auto-scaling-lag: 15s}
auto-scaling-groups:
  fleet:
    hooks:
      elbsync-join: {transition: launch, timeout: 5m}
instances:
  web: {tags: {role: web}, auto-scaling-group: fleet}
  spare: {tags: {role: web}, auto-scaling-group: fleet, warm: true}
load-balancers:
  site:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}
steps:
  - wait: 3m
  - fault: {kind: reply-lost, calls: CompleteLifecycleAction, count: 1}
  - launch: spare
  - wait: 28s
  - events: {delay: 15s}
  - scale-out: spare
  - wait: 14s
  - expect: {lifecycle: {spare: Pending:Wait}}
  - wait: 2m
expect:
  lifecycle: {spare: InService}
  targets: {site:80: {web: healthy, spare: healthy}}
