package readiness

import (
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/settings"
)

func TestResolverWaitsForSettle(t *testing.T) {
	for name, c := range map[string]struct {
		createdAt    time.Time
		provisioning bool
		want         time.Duration
	}{
		"new":                      {start, false, 2 * time.Minute},
		"perhaps only just active": {start.Add(-11 * time.Minute), false, 2 * time.Minute},
		"of unknown age":           {time.Time{}, false, 2 * time.Minute},
		"old":                      {start.Add(-12 * time.Minute), false, 0},
		"old, seen provisioning":   {start.Add(-time.Hour), true, 130 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, settings.DNSResolver)
			r.balancer.CreatedAt = c.createdAt
			if c.provisioning {
				r.balancer.State = "provisioning"
				r.step()
				r.balancer.State = "active"
			}
			assert.Equal(t, addresses, r.finish(Ready).Addresses)
			r.endedWithin(c.want, time.Second)
			assert.Equal(t, []string{"A"}, r.lookups(nlbName))
			assert.Empty(t, r.misses)
			assert.Zero(t, r.direct)
			assert.False(t, r.state.FellBack)
		})
	}
}

func TestResolverWaitsOutAMiss(t *testing.T) {
	for name, c := range map[string]struct{ ttl, minimum, want int }{
		"the TTL is less":     {60, 86400, 60},
		"the minimum is less": {3600, 900, 900},
		"at least a poll":     {0, 0, 10},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, settings.DNSResolver)
			r.makeOld()
			r.appearIn(time.Second, time.Second)
			r.lag.soa = rr("%s %d SOA a. b. 1 1 1 1 %d", nlbZone, c.ttl, c.minimum)
			assert.Equal(t, c.want, r.step().WaitSeconds)
			assert.Equal(t, Ready, r.step().Outcome)
			assert.Equal(t, []string{"A", "A"}, r.lookups(nlbName))
		})
	}
}

func TestResolverPollsWhenItCannotKnowHowLong(t *testing.T) {
	for _, f := range []fault{silent, rcode(dns.RcodeRefused), rcode(dns.RcodeNameError)} {
		r := newRun(t, settings.DNSResolver)
		r.makeOld()
		r.settings.Resolver = "127.0.0.1:5300"
		r.resolverFault[nlbName] = f
		assert.Equal(t, 10, r.step().WaitSeconds)
		assert.Contains(t, r.state.Message, "127.0.0.1:5300")
		clear(r.resolverFault)
		assert.Equal(t, Ready, r.step().Outcome)
	}
}

func TestResolverAnswers(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*run)
		want    []string
	}{
		"IPv6 only": {func(r *run) { r.publish(rr("%s AAAA 2001:db8::1", nlbName)) }, []string{"2001:db8::1"}},
		"an alias": {func(r *run) {
			r.resolverFault[nlbName] = answers(rr("%s CNAME Other.example.", nlbName), rr("other.example. A 10.0.0.9"))
		}, []string{"10.0.0.9"}},
		"another name's address": {func(r *run) { r.resolverFault[nlbName] = answers(rr("other.example. A 10.0.0.9")) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, settings.DNSResolver)
			r.makeOld()
			c.arrange(r)
			assert.Equal(t, c.want, r.step().Addresses)
			assert.Equal(t, c.want != nil, r.state.Done)
		})
	}
}
