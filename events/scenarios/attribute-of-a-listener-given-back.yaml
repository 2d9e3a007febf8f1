# A listener attribute that you had set yourself is declared, and later no longer. It gets back your value, and is then
# yours to set.

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  shop:
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80:

steps:
  - wait: 3m
  - edit: {shop:80: {listener-attribute.tcp.idle_timeout.seconds: 400}}
  - tag: {shop: {elbsync:listener:80: listener-attribute.tcp.idle_timeout.seconds=900}}
  - wait: 1m
  - expect: {config: {shop:80: {listener-attribute.tcp.idle_timeout.seconds: 900}}}
  - tag: {shop: {elbsync:listener:80: ""}}
  - wait: 2m
  - expect: {config: {shop:80: {listener-attribute.tcp.idle_timeout.seconds: 400}}}
  - edit: {shop:80: {listener-attribute.tcp.idle_timeout.seconds: 500}}
  - wait: 6m

expect:
  config: {shop:80: {listener-attribute.tcp.idle_timeout.seconds: 500}}
  problems: []
