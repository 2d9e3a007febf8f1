# A rule that redirects to port 443 is declared as that listener's tag goes. The rule's creation takes effect, but no answer
# comes. The listener stays, although the pass has not seen the rule.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/site]

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: ""
      elbsync:rule:80:30: path=/cart redirect-to=443
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/site

steps:
  - wait: 3m
  - untag: {site: elbsync:listener:443}
  - wait: 1m
  - fault: {kind: reply-lost, calls: CreateRule, count: 1}
  - delete-rule: {site:80: [30]}
  - wait: 3m

expect:
  listeners: {site: [80, 443]}
  problems: [RemovalHeld: redirects to it]
