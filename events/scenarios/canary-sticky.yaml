# An action is sticky whenever one of its several groups is, and stops being so with it. A sticky canary that empties
# leaves the action, since its clients would go on reaching it at weight 0.

aws:
  propagation-delay: 10s

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:canary: match.role=next target-port=80
      elbsync:listener:80: forward=web:90+canary:10

steps:
  - wait: 3m
  - mark: serving
  - expect: {routes: {shop:80: {sticky: false}}}
  - tag: {shop: {elbsync:group:web: match.role=web target-port=80 attribute.stickiness.enabled=true}}
  - wait: 1m
  - &sticky {expect: {routes: {shop:80: {sticky: true, forward: {web: 90, canary: 10}}}, problems: []}}
  - tag: {next: {elbsync:drain: true}}
  - wait: 7m
  - expect: {routes: {shop:80: {forward: web}}}
  - untag: {next: elbsync:drain}
  - wait: 2m
  - *sticky
  - tag: {shop: {elbsync:group:web: match.role=web target-port=80}}
  - wait: 1m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  routes: {shop:80: {sticky: false, forward: {web: 90, canary: 10}}}
  config: {shop/web: {attribute.stickiness.enabled: false}}
