# A name moves promptly once its holder drops it, however long the conflict has stood.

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
  - wait: 37m
  - untag: {blue: [elbsync:dns-name]}
  - wait: 90s
  - expect: {records: {public: {www.example.com: green}}, problems: []}
  - wait: 10m
