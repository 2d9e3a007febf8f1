description: |
  A sick group has a small share, and the tags take it out. One of the groups that are to follow it is still
  being checked. The sick group does not get that one's share meanwhile.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080
      elbsync:group:sick: match.role=sick target-port=8080
      elbsync:group:spare: match.role=spare target-port=8080
      elbsync:group:next: match.role=next target-port=8080
      elbsync:listener:80: forward=web:99+sick:1+spare:0
instances:
  web: {tags: {role: web}}
  sick: {tags: {role: sick}, serves: []}
  spare: {tags: {role: spare}}
  next: {tags: {role: next}, serves: []}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=web:30+spare:10+next:60}}
  - wait: 1m
  - expect:
      routes: {shop:80: {forward: {web: 30, spare: 10, next: 0}}}
  - serve: {next: all}
