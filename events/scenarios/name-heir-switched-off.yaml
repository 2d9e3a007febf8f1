description: A load balancer that is switched off is no heir, even if the events that say so were lost.
settings: {sweep-interval: off}
hosted-zones:
  public: {name: example.com}
instances:
  web: {tags: {role: web}}
load-balancers:
  blue:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: "", elbsync:dns-name: www.example.com}
  green:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}
steps:
  - wait: 4m
  - events: {lose: all}
  - tag: {green: {elbsync:dns-name: www.example.com, elbsync:enabled: false}}
  - wait: 2m
  - events: normal
  - delete: blue
  - wait: 1m
expect: {records: {public: {www.example.com: none}}, problems: []}
