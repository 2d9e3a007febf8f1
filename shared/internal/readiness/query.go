package readiness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/miekg/dns"
)

const queryTimeout = 2 * time.Second

// errRejected is a reply that says nothing about the name, such as SERVFAIL or REFUSED.
var errRejected = errors.New("it answered")

// ask sends one question. The reply, if there is no error, is NOERROR or NXDOMAIN.
func (c Checker) ask(ctx context.Context, server, name string, kind uint16, recurse bool) (*dns.Msg, error) {
	ctx, cancel := c.Clock.WithTimeout(ctx, queryTimeout)
	defer cancel()
	reply, err := c.Network.Exchange(ctx, &dns.Msg{
		MsgHdr:   dns.MsgHdr{Id: uint16(c.Clock.Random()), RecursionDesired: recurse},
		Question: []dns.Question{{Name: name, Qtype: kind, Qclass: dns.ClassINET}},
	}, server)
	if err != nil {
		return nil, err
	}
	if reply.Rcode != dns.RcodeSuccess && reply.Rcode != dns.RcodeNameError {
		return nil, fmt.Errorf("%w %s", errRejected, dns.RcodeToString[reply.Rcode])
	}
	return reply, nil
}

func (c Checker) askResolver(ctx context.Context, name string, kind uint16) (*dns.Msg, error) {
	reply, err := c.ask(ctx, c.Settings.Resolver, name, kind, true)
	if err != nil {
		return nil, fmt.Errorf("asking %s for the %s records of %s: %w", c.resolverName(), dns.Type(kind), bare(name), err)
	}
	return reply, nil
}

func (c Checker) resolverName() string {
	if c.Settings.Resolver == "" {
		return "the system's resolver"
	}
	return "the resolver " + c.Settings.Resolver
}

// addressesOf returns the A and AAAA records that belong to name, through any aliases.
// Like every name that this package passes around, name is in lower case and ends in a dot.
func addressesOf(name string, records []dns.RR) []string {
	var addresses []string
	for _, record := range records {
		if dns.CanonicalName(record.Header().Name) != name {
			continue
		}
		switch r := record.(type) {
		case *dns.CNAME:
			name = dns.CanonicalName(r.Target)
		case *dns.A:
			addresses = append(addresses, r.A.String())
		case *dns.AAAA:
			addresses = append(addresses, r.AAAA.String())
		}
	}
	return addresses
}

// sorted orders a list in place and drops its repeats.
func sorted(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

// bare is a name as people write it.
func bare(name string) string {
	if name == "." {
		return name
	}
	return strings.TrimSuffix(name, ".")
}
