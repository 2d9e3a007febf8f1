description: |
  During a maintenance, a sticky group is edited so that it needs a replacement. It stays on the parked rule
  meanwhile, which therefore stays sticky.
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=8080 attribute.stickiness.enabled=true
      elbsync:group:canary: match.role=canary target-port=8080
      elbsync:listener:80: forward=web:90+canary:10
instances:
  web: {tags: {role: web}}
  canary: {tags: {role: canary}}
steps:
  - wait: 3m
  - tag: {shop: {elbsync:listener:80:respond: 503}}
  - wait: 1m
  - mark: edited
  - tag: {shop: {elbsync:group:web:target-type: ip}}
expect:
  problems: [ReplacementRequired]
  since: edited
  calls: {ModifyRule: 0}
