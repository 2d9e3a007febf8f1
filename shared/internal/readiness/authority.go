package readiness

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/miekg/dns"
)

const (
	// surveyTimeout leaves a step the time for a fallback's two queries.
	surveyTimeout = 8 * time.Second
	maxReferrals  = 4
	// patience is how many steps in a row may reach no name server, after one said "not yet",
	// before the run falls back. A lookup then would most likely cache a miss.
	patience = 2

	openPort53 = "let the dnscheck function reach port 53 or set dns-mode to resolver"
)

// verdict is one name server's reply about the name. It is authoritative unless err or referral is set.
type verdict struct {
	host      string
	addresses []string
	referral  *zone
	err       error
}

// checkAuthorities asks the zone's own servers, which leaves nothing in any cache. Their word is final:
// a lookup through the resolver could add only a miss that somebody else cached there.
// Every step tries them afresh, so a fallback lasts only as long as its cause.
func (c Checker) checkAuthorities(ctx context.Context, state *State, name string, createdAt time.Time) ([]string, pending) {
	verdicts, err := c.survey(ctx, name)
	if err != nil {
		return c.fallBack(ctx, state, name, createdAt, err)
	}
	state.FellBack, state.Patience = false, patience

	var addresses, lacking []string
	for _, v := range verdicts {
		addresses = append(addresses, v.addresses...)
		if len(v.addresses) == 0 {
			lacking = append(lacking, bare(v.host))
		}
	}
	if len(lacking) == 0 {
		return sorted(addresses), pending{}
	}
	return nil, c.poll(
		fmt.Sprintf("%s has no address yet on %d of the %d name servers that answered (%s)",
			bare(name), len(lacking), len(verdicts), strings.Join(sorted(lacking), ", ")),
		"raise dns-timeout or ask AWS Support why the name is not published")
}

func (c Checker) fallBack(ctx context.Context, state *State, name string, createdAt time.Time, cause error) ([]string, pending) {
	unreachable := fmt.Sprintf("no name server could be reached (%v)", cause)
	if state.Patience > 0 {
		state.Patience--
		return nil, c.poll(fmt.Sprintf("%s had no address when the name servers last answered, and now %s", bare(name), unreachable), openPort53)
	}
	state.FellBack = true
	addresses, why := c.checkResolver(ctx, state, name, createdAt)
	seen := unreachable + ", so the check fell back to the resolver"
	if len(addresses) > 0 {
		return addresses, pending{seen: seen}
	}
	why.seen = seen + ": " + why.seen
	why.wait = min(why.wait, c.Settings.PollInterval.Duration)
	return nil, why
}

// survey returns the authoritative verdicts on name, or why there is none.
func (c Checker) survey(ctx context.Context, name string) ([]verdict, error) {
	ctx, cancel := c.Clock.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	z, err := c.findZone(ctx, name)
	if err != nil {
		return nil, err
	}

	var verdicts []verdict
	for referrals := 0; ; referrals++ {
		var next *zone
		for _, v := range c.askZone(ctx, z, name) {
			switch {
			case v.err != nil:
				err = fmt.Errorf("name server %s: %w", bare(v.host), v.err)
			case v.referral == nil:
				verdicts = append(verdicts, v)
			case next == nil:
				next = v.referral
			}
		}
		if next == nil {
			break
		}
		if referrals == maxReferrals {
			err = fmt.Errorf("more than %d referrals, the last to %s", maxReferrals, bare(next.apex))
			break
		}
		z = *next
	}
	if len(verdicts) == 0 {
		return nil, err
	}
	return verdicts, nil
}

// askZone asks every address of every server of a zone, all at once.
func (c Checker) askZone(ctx context.Context, z zone, name string) []verdict {
	byHost := make([][]verdict, len(z.hosts))
	c.Clock.Each(len(z.hosts), len(z.hosts), func(h int) {
		host := z.hosts[h]
		addresses, err := c.locate(ctx, z, host, name)
		if err != nil {
			byHost[h] = []verdict{{host: host, err: err}}
			return
		}
		byHost[h] = make([]verdict, len(addresses))
		c.Clock.Each(len(addresses), len(addresses), func(a int) {
			byHost[h][a] = c.askServer(ctx, net.JoinHostPort(addresses[a], "53"), z.apex, name)
			byHost[h][a].host = host
		})
	})
	return slices.Concat(byHost...)
}

func (c Checker) askServer(ctx context.Context, server, apex, name string) verdict {
	reply, err := c.ask(ctx, server, name, dns.TypeA, false)
	if err != nil {
		return verdict{err: err}
	}
	if !reply.Authoritative {
		if next, ok := referral(reply, apex, name); ok && len(reply.Answer) == 0 {
			return verdict{referral: &next}
		}
		return verdict{err: errors.New("it answered without authority, as when a network intercepts port 53")}
	}
	addresses := addressesOf(name, reply.Answer)
	if reply.Rcode == dns.RcodeSuccess {
		// Most load balancers have no AAAA record, so a failure here leaves the verdict to the A records.
		if reply, err := c.ask(ctx, server, name, dns.TypeAAAA, false); err == nil && reply.Authoritative {
			addresses = append(addresses, addressesOf(name, reply.Answer)...)
		}
	}
	return verdict{addresses: addresses}
}
