# The events of the heir's tag are lost, and no sweep comes. The name is not deleted, and moves all the same.

settings: {sweep-interval: off}

hosted-zones:
  public: {name: example.com}

instances:
  web: {tags: {role: web}}

load-balancers:
  blue:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: "", elbsync:dns-name: www.example.com api.example.com}
  green:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}
  teal:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: ""}

steps:
  - wait: 4m
  - events: {lose: all}
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - wait: 1m
  - events: normal
  - tag: {blue: {elbsync:dns-name: api.example.com}}
  - wait: 12m
  - expect: {records: {public: {www.example.com: green}}}

  # The same holds when the old load balancer is deleted, which gives the name no ten minutes.
  - events: {lose: all}
  - tag: {teal: {elbsync:dns-name: api.example.com}}
  - wait: 1m
  - events: normal
  - delete: blue
  - wait: 3m

expect:
  records: {public: {www.example.com: green, api.example.com: teal}}
  record-gaps: {public: {www.example.com: 0, api.example.com: 0}}
  problems: []
