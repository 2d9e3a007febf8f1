# During a pause nothing is written, whatever happens. With no sweep, the resume alone catches up: on events that are
# still in the queues, and on those that were given up long before.

settings: {sweep-interval: off}

instances:
  web: {count: 3, tags: {role: web}}
  early: {tags: {role: web}}
  late: {tags: {role: web}}

load-balancers:
  site: &site
    tags: {elbsync:enabled: true, elbsync:match:role: web, elbsync:listener:80: health-interval=10}
  old: *site
  new: *site

steps:
  - wait: 5m
  - replay: {payload: {pause: true, reason: checking an outage}, expect: {changes: []}}
  - wait: 5s
  - mark: paused
  - stop: web-1
  - launch: early
  - create: new
  - delete: old
  - tag: {site: {elbsync:listener:81: ""}}
  - wait: 2h
  - replay: {payload: {loadBalancers: [site], force: true}, expect: {dry-run: true}}
  - replay: {function: register, payload: {grantDrain: [$web-3], force: true}, expect: {problems: [Paused]}}
  - replay: {function: sweep, payload: {}, expect: {changes: [], skipped: [Paused]}}
  - replay: {function: sweep, payload: {pause: false}, expect: {error: send this payload to the reconcile function}}
  - spot-warning: web-2
  - launch: late
  - wait: 20s
  - expect: {since: paused, calls: {elb-writes: 0}, dead-letters: 0}
  - replay: {function: register, payload: {pause: false}}
  - wait: 45s
  - expect:
      targets: {site:80: &all [web-3, early, late], site:81: *all, new:80: *all}
      groups: {old: 0}

expect:
  problems: []
