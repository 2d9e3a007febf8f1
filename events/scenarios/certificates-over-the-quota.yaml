# The load balancer has room for one extra certificate, and two are declared. The listener serves with what fits, and gets
# the other once the quota is raised.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/main, arn:aws:acm:us-east-1:123456789012:certificate/a, arn:aws:acm:us-east-1:123456789012:certificate/b]
  max-certificates: 1

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/main
      elbsync:listener:443:extra-certificate.a: arn:aws:acm:us-east-1:123456789012:certificate/a
      elbsync:listener:443:extra-certificate.b: arn:aws:acm:us-east-1:123456789012:certificate/b

steps:
  - wait: 3m
  - expect: {requests: [{to: shop:443, gets: answer}], extra-certificates: {shop:443: [arn:aws:acm:us-east-1:123456789012:certificate/a]}, problems: [Quota]}
  - aws: {max-certificates: 2}
  - wait: 6m

expect:
  extra-certificates: {shop:443: [arn:aws:acm:us-east-1:123456789012:certificate/a, arn:aws:acm:us-east-1:123456789012:certificate/b]}
  problems: []
