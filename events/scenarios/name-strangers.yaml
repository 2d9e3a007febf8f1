# Somebody else's record is never changed: one that was there first, one that replaced our alias, or another stack's claim.
# With the table emptied, the claims still say what is ours, so a deleted load balancer leaves no record behind.

hosted-zones:
  public: {name: example.com}

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    type: application
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10
      elbsync:dns-name: taken.example.com cname.example.com claimed.example.com swapped.example.com ours.example.com

steps:
  - put-records: {public: {taken.example.com: 192.0.2.1, cname.example.com CNAME: example.net, _elbsync.claimed.example.com TXT: mine}}
  - wait: 4m
  - put-records: {public: {swapped.example.com: 192.0.2.2}}
  - empty-table
  - wait: 12m
  - replay: {payload: {loadBalancers: [site], force: true}, expect: {changes: [], problems: [Conflict]}}
  - expect: {records: {public: {ours.example.com: site}}, record-gaps: {public: {ours.example.com: 0}}}
  - empty-table
  - events: {lose: all}
  - delete: site
  - wait: 6m

expect:
  records:
    public:
      taken.example.com: 192.0.2.1
      cname.example.com CNAME: example.net
      claimed.example.com: none
      _elbsync.claimed.example.com TXT: mine
      swapped.example.com: 192.0.2.2
      _elbsync.swapped.example.com TXT: none
      ours.example.com: none
      _elbsync.ours.example.com TXT: none
