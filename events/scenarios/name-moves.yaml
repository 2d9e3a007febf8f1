# A name stays with its holder while both declare it, and while the second has no healthy target, however long that takes.
# It then moves in one batch, and outlives its first holder.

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
      elbsync:match:role: next
      elbsync:listener:80: health-interval=10

steps:
  - wait: 4m
  - tag: {green: {elbsync:dns-name: www.example.com}}
  - wait: 1m
  - expect: {records: {public: {www.example.com: blue}}, problems: [Conflict: blue has it]}
  - untag: {blue: elbsync:dns-name}
  - wait: 20m
  - expect: {records: {public: {www.example.com: blue}}, problems: [TooFewHealthy]}
  - serve: {next: all}
  - wait: 6m
  - expect: {records: {public: {www.example.com: green}}, published: {DNS Name Ready: 2}}

  - tag: {blue: {elbsync:dns-name: www.example.com}}
  - untag: {green: elbsync:dns-name}
  - wait: 5s
  - tag: {green: {elbsync:dns-name: www.example.com}} # a tool rewrote the tags
  - wait: 1m
  - expect: {records: {public: {www.example.com: green}}}
  - delete: green
  - wait: 15s

expect:
  records: {public: {www.example.com: blue}}
  record-gaps: {public: {www.example.com: 0}}
