# An extra certificate is renewed, and then swaps places with the default one. A renewal that ELB refuses takes nothing
# away, and the certificate that somebody else added stays throughout.

aws:
  certificates: [arn:aws:acm:us-east-1:123456789012:certificate/main, arn:aws:acm:us-east-1:123456789012:certificate/blog-1, arn:aws:acm:us-east-1:123456789012:certificate/theirs]

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:443: protocol=TLS
      elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/main
      elbsync:listener:443:extra-certificate.blog: arn:aws:acm:us-east-1:123456789012:certificate/blog-1

steps:
  - wait: 3m
  - mark: serving
  - add-certificate: {shop:443: [arn:aws:acm:us-east-1:123456789012:certificate/theirs]}
  - tag: {shop: {elbsync:listener:443:extra-certificate.blog: arn:aws:acm:us-east-1:123456789012:certificate/blog-2}}
  - wait: 2m
  - expect: {extra-certificates: {shop:443: [arn:aws:acm:us-east-1:123456789012:certificate/blog-1, arn:aws:acm:us-east-1:123456789012:certificate/theirs]}, problems: [Refused]}
  - aws: {certificates: [arn:aws:acm:us-east-1:123456789012:certificate/main, arn:aws:acm:us-east-1:123456789012:certificate/blog-1, arn:aws:acm:us-east-1:123456789012:certificate/blog-2, arn:aws:acm:us-east-1:123456789012:certificate/theirs]}
  - wait: 6m
  - expect: {extra-certificates: {shop:443: [arn:aws:acm:us-east-1:123456789012:certificate/blog-2, arn:aws:acm:us-east-1:123456789012:certificate/theirs]}, problems: []}
  - tag:
      shop:
        elbsync:listener:443:certificate: arn:aws:acm:us-east-1:123456789012:certificate/blog-2
        elbsync:listener:443:extra-certificate.blog: arn:aws:acm:us-east-1:123456789012:certificate/main
  - wait: 1m
  - expect:
      config: {shop:443: {certificate: arn:aws:acm:us-east-1:123456789012:certificate/blog-2}}
      extra-certificates: &three # ELB does not let go of the default one
        shop:443:
          - arn:aws:acm:us-east-1:123456789012:certificate/blog-2
          - arn:aws:acm:us-east-1:123456789012:certificate/main
          - arn:aws:acm:us-east-1:123456789012:certificate/theirs
  - untag: {shop: elbsync:listener:443:extra-certificate.blog}
  - wait: 15s
  - expect: {extra-certificates: *three}
  - wait: 1m

expect:
  since: serving
  longest-outage: {shop:443: 0s}
  problems: []
  extra-certificates: {shop:443: [arn:aws:acm:us-east-1:123456789012:certificate/blog-2, arn:aws:acm:us-east-1:123456789012:certificate/theirs]}
