# One edit makes the default action a 404, and gives the site to a rule whose group never gets healthy. The default action goes on serving.

instances:
  web: {count: 2, tags: {tier: web}}
  sick: {tags: {tier: sick}, serves: []}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.tier=web target-port=80
      elbsync:listener:80: forward=web

steps:
  - wait: 6m
  - mark: serving
  - tag: {shop: {elbsync:group:sick: match.tier=sick target-port=80, elbsync:rule:80:10: host=www.example.com forward=sick, elbsync:listener:80: respond=404}}
  - wait: 30m

expect:
  since: serving
  requests: [{to: shop:80, host: www.example.com, reaches: web}]
  problems: [RemovalHeld: cannot take its requests, TooFewHealthy]
