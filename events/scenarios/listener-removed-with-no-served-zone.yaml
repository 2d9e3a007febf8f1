description: |
  A listener's only target is in a zone that the load balancer does not serve, so ELB calls it not in use.
  The listener serves nobody, and even a strict guard lets it go with its tag.
instances:
  web: {tags: {role: web}, zone: c}
load-balancers:
  site:
    tags: {elbsync:enabled: true, elbsync:guard: strict, elbsync:match:role: web, elbsync:listener:80: "", elbsync:listener:81: ""}
steps:
  - wait: 10m
  - untag: {site: elbsync:listener:81}
  - wait: 5m
expect: {listeners: {site: [80]}}
