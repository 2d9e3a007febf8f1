# One NLB serves three fleets on three ports. One is chosen by either of two roles, one has a query in its health check,
# and the instances of the third name their own ports.

instances:
  web: {tags: {stage: live, role: web}}
  edge: {tags: {stage: live, role: edge}}
  test: {tags: {stage: test, role: web}}
  db: {tags: {stage: live, role: db}}
  game: {tags: {stage: live, role: game, ports: 7001 7002}}
  more: {tags: {stage: live, role: game}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:match:stage: live
      elbsync:listener:80: match-any.role=web+edge
      elbsync:listener:5432: match.role=db health-path=/ready health-query=primary=1+deep=0
      elbsync:listener:7000: match.role=game target-port-tag=ports

steps:
  - wait: 3m
  - mark: serving
  - launch: more
  - wait: 1m

expect:
  since: serving
  targets:
    shop:80: {web: healthy, edge: healthy}
    shop:5432: {db: healthy}
    shop:7000: {game:7001: healthy, game:7002: healthy, more:7000: healthy}
  config: {shop:5432: {health-path: "/ready?primary=1&deep=0"}}
  calls: {elb-writes: 1}
  problems: []
