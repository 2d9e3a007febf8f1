package awssim

import (
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/miekg/dns"
)

// ELB's two zones.
const (
	networkZone     = "elb." + Region + ".amazonaws.com"
	applicationZone = Region + ".elb.amazonaws.com"
)

// NameServers is how many servers the zones have. Any other server is the caching resolver.
const NameServers = 4

func serverName(i int) string    { return fmt.Sprintf("ns-%d.awsdns.example.", i+1) }
func serverAddress(i int) string { return fmt.Sprintf("192.0.2.%d", i+1) }

// resolver is a cache of misses.
type resolver struct {
	misses map[string]time.Time // when each expires
	count  int
}

// CachedMisses counts the times that the resolver has cached "no such host" for a name in ELB's zones.
func (a *AWS) CachedMisses() int { return a.resolver.count }

func (c client) Exchange(ctx context.Context, query *dns.Msg, server string) (*dns.Msg, error) {
	if len(query.Question) != 1 {
		return new(dns.Msg).SetRcode(query, dns.RcodeFormatError), nil
	}
	question := query.Question[0]
	call := &Call{Service: DNS, Operation: "AskResolver", Resource: question.Name, Detail: dns.TypeToString[question.Qtype]}
	host, _, _ := net.SplitHostPort(server) // the system's resolver has no host
	answer := view.resolve
	for i := range NameServers {
		if host == serverAddress(i) || dns.Fqdn(host) == serverName(i) {
			call.Operation, call.Detail = "AskNameServer", call.Detail+" at "+host
			answer = func(v view, query *dns.Msg) *dns.Msg { return v.authority(query, i) }
			if i < c.aws.UnreachableNameServers {
				call.Fault = Hang
			}
		}
	}
	return do(ctx, c, call, func(v view) (*dns.Msg, error) {
		v.at = v.Clock.Now()
		reply := answer(v, query)
		call.Detail += ": " + dns.RcodeToString[reply.Rcode]
		return reply, nil
	})
}

func zoneOf(name string) string {
	for _, zone := range []string{networkZone + ".", applicationZone + "."} {
		if dns.IsSubDomain(zone, name) {
			return zone
		}
	}
	return ""
}

func header(name string, kind uint16, ttl time.Duration) dns.RR_Header {
	return dns.RR_Header{Name: name, Rrtype: kind, Class: dns.ClassINET, Ttl: uint32(ttl / time.Second)}
}

func (v view) soa(zone string, ttl time.Duration) []dns.RR {
	return []dns.RR{&dns.SOA{
		Hdr: header(zone, dns.TypeSOA, ttl), Ns: serverName(0), Mbox: "hostmaster.awsdns.example.",
		Serial: 1, Refresh: 7200, Retry: 900, Expire: 1209600, Minttl: uint32(v.NegativeTTL / time.Second),
	}}
}

// authority is the answer of one of the zones' own servers.
func (v view) authority(query *dns.Msg, server int) *dns.Msg {
	reply := new(dns.Msg).SetReply(query)
	name, kind := query.Question[0].Name, query.Question[0].Qtype
	zone := zoneOf(name)
	if zone == "" {
		return reply.SetRcode(query, dns.RcodeRefused)
	}
	reply.Authoritative = true
	switch apex := strings.EqualFold(name, zone); {
	case apex && kind == dns.TypeSOA:
		reply.Answer = v.soa(zone, v.NegativeTTL)
	case apex && kind == dns.TypeNS:
		for i := range NameServers {
			reply.Answer = append(reply.Answer, &dns.NS{Hdr: header(zone, kind, time.Hour), Ns: serverName(i)})
		}
	case !apex:
		reply.Answer, reply.Rcode = v.addresses(name, kind, server)
	}
	if reply.Answer == nil {
		reply.Ns = v.soa(zone, v.NegativeTTL)
	}
	return reply
}

func (v view) addresses(name string, kind uint16, server int) (records []dns.RR, rcode int) {
	lag := v.NameServerLag * time.Duration(server) / (NameServers - 1)
	for b := range v.balancers.all(v.at) {
		if !strings.EqualFold(b.DNSName+".", name) || b.Fails || v.at.Before(b.ResolvesAt.Add(lag)) {
			continue
		}
		for i := range b.Zones {
			address := net.IPv4(203, 0, 113, byte(10+i))
			if b.Internal {
				address = net.IPv4(10, 0, byte(i), 10)
			}
			switch {
			case kind == dns.TypeA:
				records = append(records, &dns.A{Hdr: header(name, kind, time.Minute), A: address})
			case kind == dns.TypeAAAA && b.DualStack:
				records = append(records, &dns.AAAA{Hdr: header(name, kind, time.Minute), AAAA: net.ParseIP("2001:db8::" + address.String())})
			}
		}
		return records, dns.RcodeSuccess
	}
	return nil, dns.RcodeNameError
}

// resolve is the resolver's answer. It asks the slowest server, and remembers a miss.
func (v view) resolve(query *dns.Msg) *dns.Msg {
	reply := new(dns.Msg).SetReply(query)
	name, kind := strings.ToLower(query.Question[0].Name), query.Question[0].Qtype
	switch zone, left := zoneOf(name), v.resolver.misses[name].Sub(v.at); {
	case zone == "":
		for i := range NameServers {
			if name == serverName(i) && kind == dns.TypeA {
				reply.Answer = []dns.RR{&dns.A{Hdr: header(name, kind, time.Hour), A: net.ParseIP(serverAddress(i))}}
			}
		}
		if reply.Answer == nil {
			reply.Ns = v.soa(".", v.NegativeTTL)
		}
	case left > 0:
		reply.Rcode, reply.Ns = dns.RcodeNameError, v.soa(zone, left+time.Second-1)
	default:
		if reply = v.authority(query, NameServers-1); reply.Rcode == dns.RcodeNameError {
			if v.resolver.misses == nil {
				v.resolver.misses = map[string]time.Time{}
			}
			v.resolver.misses[name] = v.at.Add(v.NegativeTTL)
			v.resolver.count++
		}
	}
	reply.Authoritative, reply.RecursionAvailable = false, true
	return reply
}
