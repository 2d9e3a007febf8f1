# With enabled=observe, a replay lists the rules, certificates and attributes that would be made. Later a canary empties
# while the shop is observed again: nothing is written, and a dry run writes nothing either.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop, arn:aws:acm:us-east-1:123456789012:certificate/old]

instances:
  web: {count: 2, tags: {role: web}}
  next: {tags: {role: next}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: observe
      elbsync:group:web: match.role=web target-port=80
      elbsync:group:canary: match.role=next target-port=80
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web:90+canary:10
      elbsync:listener:443:extra-certificate.old: arn:aws:acm:us-east-1:123456789012:certificate/old
      elbsync:listener:443:listener-attribute.routing.http.response.server.enabled: false
      elbsync:rule:443:10: path=/beta forward=canary
      elbsync:rule:443:20: path=/ping respond=200

steps:
  - wait: 6m
  - replay:
      payload: {loadBalancers: [shop]}
      expect:
        dry-run: true
        changes: [CreateTargetGroup, RegisterTargets, CreateListener, CreateRule, AddListenerCertificates, ModifyListenerAttributes]
  - expect: {calls: {elb-writes: 0}}
  - tag: {shop: {elbsync:enabled: true}}
  - wait: 3m
  - tag: {shop: {elbsync:enabled: observe}}
  - wait: 5s
  - mark: observing
  - stop: next
  - untag: {shop: elbsync:rule:443:20}
  - wait: 6m
  - replay:
      payload: {loadBalancers: [shop], dryRun: true}
      expect: {dry-run: true, changes: [DeregisterTargets, ModifyListener, DeleteRule]}
  - replay:
      function: sweep
      payload: {dryRun: true}
      expect: {dry-run: true, changes: [DeregisterTargets, ModifyListener, DeleteRule]}

expect:
  since: observing
  calls: {elb-writes: 0}
