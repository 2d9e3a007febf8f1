description: |
  A group that fails open has a wrong port, and somebody registers the right one by hand.
  Nothing shows that the declared port answers, so the guard keeps that target, in the first pass and in every later one.
instances:
  web: {tags: {role: web}, serves: [53]}
load-balancers:
  site:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:53: protocol=UDP health-port=8053 target-port=35
steps:
  - wait: 3m
  - events: {delay: 1m}
  - register: {site:53: [web:53]}
  - wait: 12m
expect:
  targets: {site:53: [web:35, web:53]}
  problems: [RemovalHeld: new port, TooFewHealthy]
