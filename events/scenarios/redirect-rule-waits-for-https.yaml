# A rule sends the login page to HTTPS, whose certificate is not issued yet. The page is served as before until the HTTPS
# listener answers.

aws:
  unissued-certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  shop:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:group:web: match.role=web target-port=80
      elbsync:listener:80: forward=web

steps:
  - wait: 3m
  - mark: serving
  - tag: {shop: {elbsync:listener:443: certificate=arn:aws:acm:us-east-1:123456789012:certificate/shop forward=web, elbsync:rule:80:10: path=/login redirect-to=443}}
  - wait: 3m
  - expect: {requests: [{to: shop:80, path: /login, reaches: web}], problems: [Refused, RemovalHeld: does not redirect yet]}
  - aws: {certificates: [arn:aws:acm:us-east-1:123456789012:certificate/shop]}
  - wait: 6m

expect:
  since: serving
  longest-outage: {shop:80: 0s}
  problems: []
  requests: [{to: shop:80, path: /login, gets: redirect, longest-outage: 0s}]
