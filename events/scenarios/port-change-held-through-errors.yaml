# Registering the new port is denied, so the old one is held. Server errors then hide the denial for a
# while. Neither problem has gone, so neither is published a second time.

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80:

steps:
  - wait: 3m
  - fault: {kind: access-denied, calls: RegisterTargets, for: 100s}
  - tag: {site: {elbsync:listener:80: target-port=81}}
  - wait: 101s
  - fault: {kind: server-error, calls: RegisterTargets, for: 20s}
  - fault: {kind: access-denied, calls: RegisterTargets}
  - sweep
  - wait: 3m
  - expect: {problems: [AccessDenied, RemovalHeld], published: {Reconcile Problem: 2}}
  - heal
  - wait: 7m

expect:
  targets: {site:80: {web:81: healthy}}
  problems: []
