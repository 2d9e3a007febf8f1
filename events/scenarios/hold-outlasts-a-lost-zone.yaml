description: |
  A mistaken edit needs a new group, and is held. The hold outlasts a minute in which the load balancer does not serve the instance's zone.
instances:
  web: {tags: {role: web}, zone: a, serves: [80]}
load-balancers:
  site:
    zones: [a, b]
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}
steps:
  - wait: 5m
  - tag: {site: {elbsync:listener:80: target-type=ip target-port=81}}
  - wait: 10m
  - zones: {site: [b, c]}
  - wait: 1m
  - sweep
  - zones: {site: [a, b, c]}
  - wait: 20m
expect: {longest-outage: {site:80: 3m}}
