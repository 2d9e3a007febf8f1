description: |
  After the table is emptied, a declared extra certificate is elbsync's again with no call, and goes with its tag.
aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop, arn:aws:acm:us-east-1:123456789012:certificate/blog]
load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop
      elbsync:listener:443:extra-certificate.blog: arn:aws:acm:us-east-1:123456789012:certificate/blog
instances:
  web: {tags: {role: web}}
steps:
  - wait: 3m
  - mark: emptied
  - empty-table
  - wait: 6m
  - expect: {since: emptied, calls: {elb-writes: 0}}
  - untag: {shop: [elbsync:listener:443:extra-certificate.blog]}
expect:
  extra-certificates: {shop:443: []}
