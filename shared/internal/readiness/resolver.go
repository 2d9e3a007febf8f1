package readiness

import (
	"context"
	"fmt"
	"time"

	"github.com/miekg/dns"
)

// provisioningTime is a generous allowance for the time from a load balancer's creation
// to active. ELB does not record when that was.
const provisioningTime = 10 * time.Minute

// checkResolver looks the name up through the resolver, if that is due. The resolver caches
// a miss for all its clients, so it is asked late and seldom.
func (c Checker) checkResolver(ctx context.Context, state *State, name string, createdAt time.Time) ([]string, pending) {
	now := c.Clock.Now()
	if settled := c.settledAt(*state, createdAt); now.Before(settled) {
		return nil, pending{
			seen: fmt.Sprintf("%s is not looked up until %s, dns-settle after the load balancer was seen active", bare(name), stamp(settled)),
			cure: "raise dns-timeout or lower dns-settle",
			wait: settled.Sub(now),
		}
	}
	if !now.Before(state.MissUntil) {
		reply, err := c.lookUp(ctx, name)
		if err != nil {
			return nil, c.poll(err.Error(), "check dns-resolver and the route to it or set dns-mode to off")
		}
		if addresses := addressesOf(name, reply.Answer); len(addresses) > 0 {
			return sorted(addresses), pending{}
		}
		now = c.Clock.Now()
		state.MissUntil = now.Add(max(negativeTTL(reply), c.Settings.PollInterval.Duration))
	}
	return nil, pending{
		seen: fmt.Sprintf("%s had no address for %s, and may repeat that until %s", c.resolverName(), bare(name), stamp(state.MissUntil)),
		cure: "raise dns-timeout and dns-settle, or set dns-mode to off if the name cannot resolve from here",
		wait: state.MissUntil.Sub(now),
	}
}

// settledAt is the earliest time at which the resolver may hear the name.
func (c Checker) settledAt(state State, createdAt time.Time) time.Time {
	settle := c.Settings.Settle.Duration
	activeFromTheStart := state.ActiveAt.Equal(state.StartedAt)
	if activeFromTheStart && !createdAt.IsZero() && state.ActiveAt.Sub(createdAt) >= provisioningTime+settle {
		return state.ActiveAt
	}
	return state.ActiveAt.Add(settle)
}

// lookUp asks the resolver for a name's A records. It asks for AAAA only when the name exists
// without any, as an IPv6-only name does: any other second question could only cache a miss.
func (c Checker) lookUp(ctx context.Context, name string) (*dns.Msg, error) {
	reply, err := c.askResolver(ctx, name, dns.TypeA)
	if err != nil || reply.Rcode == dns.RcodeNameError || len(addressesOf(name, reply.Answer)) > 0 {
		return reply, err
	}
	return c.askResolver(ctx, name, dns.TypeAAAA)
}

// negativeTTL is how long a miss may be cached (RFC 2308), or zero if the reply does not say.
func negativeTTL(reply *dns.Msg) time.Duration {
	for _, record := range reply.Ns {
		if soa, ok := record.(*dns.SOA); ok {
			return time.Duration(min(soa.Hdr.Ttl, soa.Minttl)) * time.Second
		}
	}
	return 0
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
