# Each name gets an alias in the closest public and private zones once the load balancer is Ready, and is announced when Route 53
# is in sync. One that leaves the tag stays for ten minutes. The rest go at once with the load balancer.

aws: {page-size: 2}

hosted-zones:
  public: {name: example.com}
  closer: {name: shop.example.com}
  inside: {name: example.com, private: true}
  unlisted: {name: example.org, listed: false}

instances:
  web: {count: 2, tags: {role: web}}

load-balancers:
  site:
    type: application
    ip-address-type: dualstack
    tags:
      elbsync:enabled: true
      elbsync:match:role: web
      elbsync:listener:80: health-interval=10
      elbsync:dns-name: Example.com. www.shop.example.com .apps.example.com www.example.org

steps:
  - put-records: {public: {example.com MX: 10 mail.example.com}}
  - wait: 75s
  - expect: {published: {Load Balancer Ready: 0}, calls: {ChangeResourceRecordSets: 0}}
  - wait: 35s
  - expect:
      published: {Load Balancer Ready: 1, DNS Name Ready: 0}
      records:
        public: {example.com: site, example.com AAAA: site, "*.apps.example.com": site, www.shop.example.com: none}
        closer: {www.shop.example.com: site}
        inside: {example.com: site, www.shop.example.com: site}
  - wait: 1m
  - expect: {published: {DNS Name Ready: 6}, problems: [AddOnDisabled: www.example.org]}

  - tag: {site: {elbsync:dns-name: example.com}}
  - wait: 9m
  - expect: {records: {closer: {www.shop.example.com: site}}, problems: []}
  - wait: 100s
  - expect: {records: {closer: {www.shop.example.com: none, _elbsync.www.shop.example.com TXT: none}}}
  - put-records: {public: {example.com: none}} # somebody deletes the alias
  - wait: 5m
  - expect: {records: {public: {example.com: site}}}
  - delete: site
  - wait: 10s

expect:
  records:
    public: {example.com: none, example.com AAAA: none, _elbsync.example.com TXT: none, example.com MX: 10 mail.example.com}
    inside: {example.com: none}
