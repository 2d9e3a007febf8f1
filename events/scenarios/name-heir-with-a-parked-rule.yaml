# A name does not move to a load balancer whose rule is still parked.

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}, serves: []}

load-balancers:
  blue:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10
      elbsync:dns-name: www.example.com
  green:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10

steps:
  - wait: 4m
  - tag: {green: {elbsync:dns-name: www.example.com, elbsync:group:api: match.role=next target-port=80, elbsync:rule:80:10: path-prefix=/api forward=api}}
  - untag: {blue: elbsync:dns-name}
  - wait: 2m
  - expect: {routes: {green:80:10: {parked: true}}, records: {public: {www.example.com: blue}}}
