# Four shops have a rule, an extra certificate, a maintenance page and a group that nothing forwards to. Two lose their
# tags and two are deleted, one of each after the state table was emptied. Nothing is left.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop, arn:aws:acm:us-east-1:123456789012:certificate/old]

instances:
  web: {count: 2, tags: {role: web}}
  api: {tags: {role: api}}

load-balancers:
  untagged: &shop
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:group:web: target-port=80
      elbsync:group:api: match.role=api target-port=8080
      elbsync:group:idle: target-port=81
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web respond=503
      elbsync:listener:443:extra-certificate.old: arn:aws:acm:us-east-1:123456789012:certificate/old
      elbsync:rule:443:10: path-prefix=/api forward=api
  deleted: *shop
  forgotten: *shop
  lost: *shop

steps:
  - wait: 3m
  - expect: {groups: {untagged: 3, deleted: 3}, rules: {untagged:443: [10, 50000]}}
  - untag:
      untagged: &all
        - elbsync:group:web
        - elbsync:group:api
        - elbsync:group:idle
        - elbsync:listener:443
        - elbsync:listener:443:extra-certificate.old
        - elbsync:rule:443:10
  - delete: deleted
  - wait: 3m
  - expect: {listeners: {untagged: []}, groups: {untagged: 0, deleted: 0}, problems: []}

  - empty-table
  - wait: 6m
  - untag: {forgotten: *all}
  - wait: 3m
  - empty-table
  - delete: lost
  - wait: 1h

expect:
  listeners: {forgotten: []}
  groups: {forgotten: 0, lost: 0}
  problems: []
