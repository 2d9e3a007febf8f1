# Your own group takes instances with either of two roles, each on the ports in its own tag. One without that tag gets
# elbsync:ports.

instances:
  game: {tags: {role: game, ports: "7001,7002"}}
  lobby: {tags: {role: lobby}}
  web: {tags: {role: web}}

target-groups:
  games:
    tags:
      elbsync:enabled: true
      elbsync:match-any:role: game+lobby
      elbsync:ports-tag: ports
      elbsync:ports: 9000

load-balancers:
  arcade: {listeners: {80: games}}

steps:
  - wait: 3m
  - expect: {targets: {games: [game:7001, game:7002, lobby:9000]}}
  - tag: {game: {ports: 7002+7003}, web: {role: lobby}}
  - wait: 2m

expect:
  targets: {games: [game:7002, game:7003, lobby:9000, web:9000]}
  problems: []
