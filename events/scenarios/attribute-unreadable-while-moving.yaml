# A listener moves to another port while attributes cannot be read. The new listener cannot be
# set up, so the old one keeps serving until they can.

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: attribute.deregistration_delay.timeout_seconds=30

steps:
  - wait: 3m
  - fault: {kind: throttle, calls: DescribeTargetGroupAttributes}
  - tag: {site: {elbsync:listener:81: target-port=80 attribute.deregistration_delay.timeout_seconds=30}}
  - untag: {site: [elbsync:listener:80]}
  - wait: 2m
  - expect: {listeners: {site: [80]}, targets: {site:80: {web: healthy}}}
  - heal
  - wait: 2m

expect:
  listeners: {site: [81]}
  groups: {site: 1}
