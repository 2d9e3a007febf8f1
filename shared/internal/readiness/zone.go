package readiness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/miekg/dns"
)

const (
	// maxServers is as many as the root has. Route 53 gives a zone four.
	maxServers = 13
	// maxAddresses is per name server.
	maxAddresses = 4
)

// zone is a delegation: a zone's apex, its name servers, and any records that came with them.
type zone struct {
	apex  string
	hosts []string
	glue  []dns.RR
}

// findZone returns the closest zone above name that the resolver knows. The resolver never hears name itself.
func (c Checker) findZone(ctx context.Context, name string) (zone, error) {
	var rejected error
	for parent := name; parent != "."; {
		parent = parentOf(parent)
		reply, err := c.askResolver(ctx, parent, dns.TypeNS)
		switch {
		case errors.Is(err, errRejected):
			// A zone further up can still refer us down.
			if rejected == nil {
				rejected = err
			}
		case err != nil:
			return zone{}, err
		default:
			if found := zoneAt(parent, reply.Answer, reply.Extra); len(found.hosts) > 0 {
				return found, nil
			}
		}
	}
	if rejected != nil {
		return zone{}, rejected
	}
	return zone{}, fmt.Errorf("%s knows no zone above %s", c.resolverName(), bare(name))
}

func parentOf(name string) string {
	next, last := dns.NextLabel(name, 0)
	if last {
		return "."
	}
	return name[next:]
}

// zoneAt reads the NS records of apex alone: where apex is an alias, the others are another zone's.
func zoneAt(apex string, records, glue []dns.RR) zone {
	var hosts []string
	for _, record := range records {
		if ns, ok := record.(*dns.NS); ok && dns.CanonicalName(ns.Hdr.Name) == apex {
			hosts = append(hosts, dns.CanonicalName(ns.Ns))
		}
	}
	hosts = sorted(hosts)
	return zone{apex: apex, hosts: hosts[:min(len(hosts), maxServers)], glue: glue}
}

// referral returns the zone that a reply points to, if that is a step from apex down towards name.
func referral(reply *dns.Msg, apex, name string) (zone, bool) {
	for below := name; below != apex && below != "."; below = parentOf(below) {
		if next := zoneAt(below, reply.Ns, reply.Extra); len(next.hosts) > 0 {
			return next, true
		}
	}
	return zone{}, false
}

// locate returns the IP addresses of one of a zone's name servers.
func (c Checker) locate(ctx context.Context, z zone, host, name string) ([]string, error) {
	addresses := addressesOf(host, z.glue)
	// Lambda has IPv6 only in a dual-stack subnet, so glue without IPv4 is a last resort.
	// A host at or under name is not looked up: that would tell the resolver the name.
	if !slices.ContainsFunc(addresses, isIPv4) && !dns.IsSubDomain(name, host) {
		reply, err := c.lookUp(ctx, host)
		if err == nil {
			addresses = append(addresses, addressesOf(host, reply.Answer)...)
		} else if len(addresses) == 0 {
			return nil, err
		}
	}
	if len(addresses) == 0 {
		return nil, errors.New("it has no address")
	}
	if slices.ContainsFunc(addresses, isIPv4) {
		addresses = slices.DeleteFunc(addresses, func(a string) bool { return !isIPv4(a) })
	}
	addresses = sorted(addresses)
	return addresses[:min(len(addresses), maxAddresses)], nil
}

func isIPv4(address string) bool { return !strings.Contains(address, ":") }
