# An alias goes with its load balancer if the heir's tag is mistyped, since that heir will not take it.

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  blue:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10, elbsync:dns-name: www.example.com}
  green:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10}

steps:
  - wait: 4m
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - wait: 1m
  - untag: {green: [elbsync:dns-name]}
  - tag: {green: {elbsync:dns-nmae: www.example.com}}
  - wait: 1m
  - delete: blue
  - wait: 2h
  - expect: {records: {public: {www.example.com: none}}}
