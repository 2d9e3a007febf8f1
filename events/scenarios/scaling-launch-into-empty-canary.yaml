# An NLB does not check an empty group that was taken out of its action. That is no reason to let a dead instance in.

auto-scaling-groups:
  fleet:
    hooks:
      elbsync-join: {transition: launch, timeout: 5m}

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}, auto-scaling-group: fleet, serves: []}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:canary: match.role=next target-port=80
      elbsync:listener:80: forward=web:50+canary:50

steps: [{wait: 4m}, {launch: next}, {wait: 8m}]

expect: {hooks: {next: {elbsync-join: timed-out}}}
