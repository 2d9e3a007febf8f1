# While the Tagging API does not answer, nobody knows that a name has no heir. It stays, and goes once that is known.

hosted-zones:
  public: {name: example.com}

instances:
  web: {tags: {role: web}}

load-balancers:
  blue:
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: "", elbsync:dns-name: www.example.com api.example.com}

steps:
  - wait: 4m
  - fault: {kind: hang, calls: tagging, function: reconcile}
  - tag: {blue: {elbsync:dns-name: api.example.com}}
  - wait: 20m
  - expect:
      records: {public: {www.example.com: blue}}
      problems: [Unreachable: GetResources]
  - heal
  - wait: 6m
  - expect: {records: {public: {www.example.com: none, api.example.com: blue}}, problems: []}

  # Force does not wait for the answer.
  - fault: {kind: server-error, calls: tagging, function: reconcile}
  - untag: {blue: elbsync:dns-name}
  - wait: 1m
  - replay: {payload: {loadBalancers: [$blue], force: true}}

expect:
  records: {public: {api.example.com: none}}
  problems: []
