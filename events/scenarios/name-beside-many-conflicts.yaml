# Many names in conflict do not use up a pass's time, so a free name after them is made.

hosted-zones:
  public: {name: example.com}
  inside: {name: example.com, private: true}

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  blue:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10, elbsync:dns-name: n1.example.com n2.example.com n3.example.com n4.example.com n5.example.com n6.example.com n7.example.com n8.example.com}
  green:
    type: application
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10, elbsync:listener:81: health-interval=10}

steps:
  - wait: 4m
  - tag: {green: {elbsync:dns-name: n1.example.com n2.example.com n3.example.com n4.example.com n5.example.com n6.example.com n7.example.com n8.example.com www.example.com}}
  - wait: 1h
  - expect: {records: {public: {www.example.com: green}}}
