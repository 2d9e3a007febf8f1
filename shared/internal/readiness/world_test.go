package readiness

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/miekg/dns"

	"github.com/elbsync/elbsync/shared/internal/clock"
)

const (
	nlbName = "api-0123.elb.us-east-1.amazonaws.com."
	nlbZone = "elb.us-east-1.amazonaws.com."
	albName = "web-4567.us-east-1.elb.amazonaws.com."
	albZone = "us-east-1.elb.amazonaws.com."

	latency = 50 * time.Millisecond
	never   = 1000 * time.Hour
)

func rr(format string, args ...any) dns.RR {
	record, err := dns.NewRR(fmt.Sprintf(format, args...))
	if err != nil {
		panic(err)
	}
	return record
}

// fault makes a server misbehave. A nil reply is silence.
type fault func(query *dns.Msg) *dns.Msg

func silent(*dns.Msg) *dns.Msg { return nil }

func rcode(code int) fault {
	return func(query *dns.Msg) *dns.Msg { return new(dns.Msg).SetRcode(query, code) }
}

// nameServer is authoritative for one zone. Its late records exist from lateAt.
type nameServer struct {
	apex, ip      string
	records, late []dns.RR
	lateAt        time.Time
	soa           dns.RR
	// noData answers an unknown name with NODATA, not NXDOMAIN.
	noData bool
	glue   []dns.RR
	fault  fault
}

func (s *nameServer) answer(query *dns.Msg, now time.Time) *dns.Msg {
	name, kind := dns.CanonicalName(query.Question[0].Name), query.Question[0].Qtype
	reply := new(dns.Msg).SetReply(query)
	if !dns.IsSubDomain(s.apex, name) {
		return reply.SetRcode(query, dns.RcodeRefused)
	}
	records := slices.Concat(s.records, []dns.RR{s.soa})
	if !now.Before(s.lateAt) {
		records = append(records, s.late...)
	}
	exists := s.noData
	for _, record := range records {
		h := record.Header()
		exists = exists || dns.IsSubDomain(name, h.Name)
		switch {
		case h.Rrtype == dns.TypeNS && h.Name != s.apex && dns.IsSubDomain(h.Name, name):
			reply.Ns = append(reply.Ns, record)
		case h.Name == name && (h.Rrtype == kind || h.Rrtype == dns.TypeCNAME):
			reply.Answer = append(reply.Answer, record)
		}
	}
	if len(reply.Ns) > 0 {
		reply.Extra = s.glue
		return reply
	}
	reply.Authoritative = true
	if len(reply.Answer) == 0 {
		reply.Ns = []dns.RR{s.soa}
		if !exists {
			reply.Rcode = dns.RcodeNameError
		}
	}
	return reply
}

type miss struct {
	rcode int
	until time.Time
}

// world is a Network: a root, amazonaws.com, a load balancer's zone on two servers,
// and a resolver that caches misses.
type world struct {
	clock                 clock.Clock
	root, top, first, lag *nameServer
	servers               []*nameServer

	// resolverFault, where it has an entry, decides the resolver's reply about a name.
	resolverFault map[string]fault
	misses        map[dns.Question]miss
	// heard is what the resolver was asked, and direct counts the other queries.
	heard  []dns.Question
	direct int
	// port53 replaces every name server, if set.
	port53 fault
}

func newWorld(c clock.Clock, apex, name string, negativeTTL int) *world {
	w := &world{clock: c, resolverFault: map[string]fault{}, misses: map[dns.Question]miss{}}
	w.root = w.serve(".", negativeTTL)
	w.top = w.serve("amazonaws.com.", negativeTTL)
	w.first, w.lag = w.serve(apex, negativeTTL), w.serve(apex, negativeTTL)
	for i, s := range w.servers {
		host := fmt.Sprintf("ns-%d.awsdns.net.", i)
		w.root.records = append(w.root.records, rr("%s A %s", host, s.ip))
		holders := [][]*nameServer{{w.root}, {w.root, w.top}, {w.top, w.first, w.lag}}[min(i, 2)]
		for _, holder := range holders {
			holder.records = append(holder.records, rr("%s NS %s", s.apex, host))
		}
	}
	w.publish(rr("%s 60 A 10.0.0.2", name), rr("%s 60 A 10.0.0.1", name))
	return w
}

func (w *world) serve(apex string, negativeTTL int) *nameServer {
	s := &nameServer{
		apex: apex,
		ip:   fmt.Sprintf("127.53.0.%d", len(w.servers)+1),
		soa:  rr("%s %d SOA ns-0.awsdns.net. admin.awsdns.net. 1 7200 900 1209600 86400", apex, negativeTTL),
	}
	w.servers = append(w.servers, s)
	return s
}

func (w *world) publish(records ...dns.RR) { w.first.late, w.lag.late = records, records }

// appearIn sets when the name exists on each of the zone's two servers.
func (w *world) appearIn(first, lag time.Duration) {
	w.first.lateAt, w.lag.lateAt = w.clock.Now().Add(first), w.clock.Now().Add(lag)
}

// lookups lists the types that the resolver was asked for name.
func (w *world) lookups(name string) []string {
	var kinds []string
	for _, q := range w.heard {
		if dns.IsSubDomain(name, q.Name) {
			kinds = append(kinds, dns.Type(q.Qtype).String())
		}
	}
	return kinds
}

func (w *world) Exchange(ctx context.Context, query *dns.Msg, server string) (*dns.Msg, error) {
	if err := w.clock.Sleep(ctx, latency); err != nil {
		return nil, err
	}
	ip, port, _ := net.SplitHostPort(server)
	if query.RecursionDesired == (port == "53") {
		panic("recursion is for the resolver, and for it alone: " + server)
	}
	var reply *dns.Msg
	if port == "53" {
		w.direct++
		i := slices.IndexFunc(w.servers, func(s *nameServer) bool { return s.ip == ip })
		switch {
		case i < 0:
			return nil, errors.New("network is unreachable")
		case w.port53 != nil:
			reply = w.port53(query)
		case w.servers[i].fault != nil:
			reply = w.servers[i].fault(query)
		default:
			reply = w.servers[i].answer(query, w.clock.Now())
		}
	} else {
		w.heard = append(w.heard, query.Question[0])
		reply = w.resolve(query)
	}
	if reply == nil {
		return nil, w.clock.Sleep(ctx, never)
	}
	return reply, nil
}

func (w *world) resolve(query *dns.Msg) *dns.Msg {
	q, now := query.Question[0], w.clock.Now()
	if f := w.resolverFault[q.Name]; f != nil {
		return f(query)
	}
	closest := w.root
	for _, s := range w.servers {
		if dns.IsSubDomain(s.apex, q.Name) {
			closest = s
		}
	}
	if cached := w.misses[q]; now.Before(cached.until) {
		reply := new(dns.Msg).SetRcode(query, cached.rcode)
		reply.Ns = []dns.RR{dns.Copy(closest.soa)}
		reply.Ns[0].Header().Ttl = uint32(cached.until.Sub(now).Seconds())
		return reply
	}
	reply := closest.answer(query, now)
	reply.Authoritative, reply.RecursionAvailable = false, true
	if soa, ok := closest.soa.(*dns.SOA); ok && len(reply.Answer) == 0 {
		w.misses[q] = miss{reply.Rcode, now.Add(time.Duration(min(soa.Hdr.Ttl, soa.Minttl)) * time.Second)}
	}
	return reply
}

func answers(records ...dns.RR) fault {
	return func(query *dns.Msg) *dns.Msg {
		reply := new(dns.Msg).SetReply(query)
		reply.Answer = records
		return reply
	}
}

func refers(records ...dns.RR) fault {
	return func(query *dns.Msg) *dns.Msg {
		reply := new(dns.Msg).SetReply(query)
		reply.Ns = records
		return reply
	}
}
