description: |
  A listener is added with an extra certificate, whose tag then goes. A pass reads ELB as it was before all that.
  The certificate is still known to be elbsync's, and is removed.
aws:
  staleness: 50s
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop, arn:aws:acm:us-east-1:123456789012:certificate/blog]
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:group:web: target-port=8080
      elbsync:listener:80: forward=web
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - tag:
      shop:
        elbsync:listener:443: forward=web certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop
        elbsync:listener:443:extra-certificate.blog: arn:aws:acm:us-east-1:123456789012:certificate/blog
  - wait: 1s
  - fault: {kind: stale, calls: elb-reads, for: 3s}
  - untag: {shop: [elbsync:listener:443:extra-certificate.blog]}
  - wait: 10m
expect:
  extra-certificates: {shop:443: []}
