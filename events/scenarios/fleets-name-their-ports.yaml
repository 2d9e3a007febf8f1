# An instance edits the ports in its tag. It keeps the old one until the new one is healthy. A value that is no list of
# ports is a problem, and changes no target.

instances:
  game: {tags: {role: game, ports: 7001}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:match:role: game
      elbsync:listener:80: target-port-tag=ports

steps:
  - wait: 3m
  - mark: serving
  - tag: {game: {ports: 7002}}
  - wait: 10s
  - expect: {targets: {shop:80: {game:7001: healthy, game:7002: initial}}}
  - wait: 1m
  - expect: {targets: {shop:80: [game:7002]}}
  - tag: {game: {ports: 70o3}}
  - wait: 6m
  - expect: {targets: {shop:80: [game:7002]}, problems: [InvalidPorts: 70o3]}
  - untag: {game: ports}
  - wait: 2m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  targets: {shop:80: [game:80]}
