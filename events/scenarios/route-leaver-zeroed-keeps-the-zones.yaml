description: |
  An NLB's listener is leaving its own group when somebody sets that group's weight to 0, just as its instance is drained.
  The empty group cannot be given its weight back, and must take no zone out of DNS.
load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:group:next: match.role=next target-port=80
      elbsync:group:spare: match.role=spare target-port=80
      elbsync:listener:80: ""
instances:
  web: {tags: {role: web}}
  next: {tags: {role: next}, serves: []}
  spare: {tags: {role: spare}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80: forward=next:100+spare:0}}
  - wait: 2m
  - mark: tampered
  - forward: {shop:80: {shop/80: 0, shop/next: 0, shop/spare: 1}}
  - tag: {web: {elbsync:drain: true}}
  - wait: 3m
expect:
  since: tampered
  withdrawn-zones: {shop: 0}
