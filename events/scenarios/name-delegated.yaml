# An NS record hands a name to other name servers, so an alias beside it would never be served. That is a conflict
# until the record goes. The NS record at the zone's own name delegates nothing, so that name gets its alias.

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
      elbsync:dns-name: example.com shop.example.com

steps:
  - put-records:
      public:
        example.com SOA: ns.example.net. hostmaster.example.net. 1 7200 900 1209600 86400
        example.com NS: ns.example.net
        shop.example.com NS: ns.example.org
  - wait: 4m
  - expect:
      problems: [{Conflict: "shop.example.com in ZPUBLIC: it has a record of type NS"}]
      records:
        public:
          example.com: site
          shop.example.com: none
          shop.example.com NS: ns.example.org
          _elbsync.shop.example.com TXT: none
  - put-records: {public: {shop.example.com NS: none}}
  - wait: 6m

expect:
  problems: []
  records: {public: {example.com: site, example.com NS: ns.example.net, shop.example.com: site}}
