# Healthy moves follow each other while old groups still keep their targets. Those waits add up to no problem.

instances:
  web: {count: 2, tags: {tier: web}}

load-balancers:
  shop:
    type: network
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:listener:80: forward=web

steps:
  - wait: 6m
  - mark: serving
  - tag: {shop: {elbsync:group:v0: match.tier=web target-port=80, elbsync:listener:80: forward=v0}}
  - untag: {shop: elbsync:group:web}
  - wait: 9m
  - tag: {shop: {elbsync:group:v1: match.tier=web target-port=80, elbsync:listener:80: forward=v1}}
  - untag: {shop: elbsync:group:v0}
  - wait: 9m
  - tag: {shop: {elbsync:group:v2: match.tier=web target-port=80, elbsync:listener:80: forward=v2}}
  - untag: {shop: elbsync:group:v1}
  - wait: 9m
  - tag: {shop: {elbsync:group:v3: match.tier=web target-port=80, elbsync:listener:80: forward=v3}}
  - untag: {shop: elbsync:group:v2}
  - wait: 9m
  - tag: {shop: {elbsync:group:v4: match.tier=web target-port=80, elbsync:listener:80: forward=v4}}
  - untag: {shop: elbsync:group:v3}
  - wait: 9m

expect:
  since: serving
  published: {Reconcile Problem: 0}
