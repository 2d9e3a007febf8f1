package readiness

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/settings"
)

func TestReadyWithinAPollOfTheNameExisting(t *testing.T) {
	for apex, name := range map[string]string{nlbZone: nlbName, albZone: albName} {
		for _, ttl := range []int{60, 900} {
			for _, after := range []time.Duration{20 * time.Second, time.Minute, 3 * time.Minute} {
				for _, noData := range []bool{false, true} {
					t.Run(fmt.Sprint(apex, ttl, after, noData), func(t *testing.T) {
						r := runIn(t, settings.DNSAuthoritative, apex, name, ttl)
						r.first.noData, r.lag.noData = noData, noData
						r.appearIn(after/2, after)
						assert.Equal(t, addresses, r.finish(Ready).Addresses)
						r.endedWithin(after, 12*time.Second)
						assert.Empty(t, r.lookups(name))
						assert.False(t, r.state.FellBack)
					})
				}
			}
		}
	}
}

func TestTheZoneIsFound(t *testing.T) {
	hideZone := func(r *run) { r.resolverFault[nlbZone] = rcode(dns.RcodeServerFailure) }
	for name, arrange := range map[string]func(*run){
		"mixed case": func(r *run) { r.balancer.DNSName = strings.ToUpper(nlbName) },
		"the parent is an empty non-terminal": func(r *run) {
			r.balancer.DNSName = "a.b." + nlbZone
			r.publish(rr("a.b.%s A 10.0.0.1", nlbZone), rr("a.b.%s A 10.0.0.2", nlbZone))
		},
		"the parent is denied": func(r *run) { r.resolverFault[nlbZone] = rcode(dns.RcodeNameError) },
		"the parent is an alias of another zone": func(r *run) {
			r.resolverFault[nlbZone] = answers(rr("%s CNAME other.example.", nlbZone), rr("other.example. NS ns.other.example."))
		},
		"a referral without glue": hideZone,
		"a referral with glue": func(r *run) {
			hideZone(r)
			r.top.glue = []dns.RR{rr("ns-2.awsdns.net. A %s", r.first.ip), rr("NS-3.awsdns.net. A %s", r.lag.ip)}
			r.resolverFault["ns-2.awsdns.net."], r.resolverFault["ns-3.awsdns.net."] = silent, silent
		},
		"a referral with only IPv6 glue": func(r *run) {
			hideZone(r)
			r.top.glue = []dns.RR{rr("ns-2.awsdns.net. AAAA ::1"), rr("ns-3.awsdns.net. AAAA ::1")}
		},
		"referrals from the root": func(r *run) {
			hideZone(r)
			r.resolverFault["amazonaws.com."] = rcode(dns.RcodeRefused)
		},
		"one server is silent":      func(r *run) { r.first.fault = silent },
		"one server refuses":        func(r *run) { r.first.fault = rcode(dns.RcodeRefused) },
		"one server has no address": func(r *run) { r.resolverFault["ns-2.awsdns.net."] = rcode(dns.RcodeNameError) },
		"somebody else cached a miss": func(r *run) {
			r.misses[dns.Question{Name: nlbName, Qtype: dns.TypeA, Qclass: dns.ClassINET}] = miss{dns.RcodeNameError, start.Add(never)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, settings.DNSAuthoritative)
			arrange(r)
			r.appearIn(0, 30*time.Second)
			assert.Equal(t, addresses, r.finish(Ready).Addresses)
			r.endedWithin(30*time.Second, 14*time.Second)
			assert.False(t, r.state.FellBack)
			assert.Empty(t, r.lookups(r.balancer.DNSName+"."))
			assert.Empty(t, r.lookups(nlbName))
		})
	}
}

func TestAddressesAreTheUnionOfBothFamilies(t *testing.T) {
	r := newRun(t, settings.DNSAuthoritative)
	r.lag.late = []dns.RR{rr("%s AAAA 2001:db8::1", nlbName)}
	assert.Equal(t, []string{"10.0.0.1", "10.0.0.2", "2001:db8::1"}, r.step().Addresses)
}

func TestServersAreAskedAtOnce(t *testing.T) {
	r := newRun(t, settings.DNSAuthoritative)
	r.step()
	assert.Equal(t, 4*latency, r.elapsed(), "NS, a server's address, A and AAAA")
	assert.Len(t, r.heard, 3)
	assert.Equal(t, 4, r.direct)
}

func TestFallback(t *testing.T) {
	everyParent := func(f fault) func(*run) {
		return func(r *run) {
			for name := nlbName; name != "."; {
				name = parentOf(name)
				r.resolverFault[name] = f
			}
		}
	}
	for cause, arrange := range map[string]func(*run){
		"deadline exceeded":  func(r *run) { r.port53 = silent },
		"REFUSED":            func(r *run) { r.port53 = rcode(dns.RcodeRefused) },
		"intercepts port 53": func(r *run) { r.port53 = answers(rr("%s A 10.9.9.9", nlbName)) },
		"without authority":  func(r *run) { r.port53 = rcode(dns.RcodeNameError) },
		"it answered without": func(r *run) {
			r.first.fault, r.lag.fault = refers(rr(". NS ns-0.awsdns.net.")), refers(rr("%s NS ns-3.awsdns.net.", nlbZone))
		},
		"it has no address": func(r *run) { r.port53 = refers(rr("%s NS %[1]s", nlbName)) },
		"the A records of ns-3": func(r *run) {
			r.resolverFault["ns-2.awsdns.net."], r.resolverFault["ns-3.awsdns.net."] = silent, silent
		},
		"knows no zone":     everyParent(rcode(dns.RcodeNameError)),
		"SERVFAIL":          everyParent(rcode(dns.RcodeServerFailure)),
		"the NS records of": everyParent(silent),
	} {
		t.Run(cause, func(t *testing.T) {
			r := newRun(t, settings.DNSAuthoritative)
			arrange(r)
			assert.True(t, r.step().FellBack)
			assert.Contains(t, r.state.Message, cause)

			done := r.finish(Ready)
			r.endedWithin(2*time.Minute, 5*time.Second)
			assert.Equal(t, addresses, done.Addresses)
			assert.True(t, done.FellBack)
			assert.Contains(t, done.Message, "fell back to the resolver")
			assert.Equal(t, []string{"A"}, r.lookups(nlbName))
		})
	}
}

func TestFallbackWaitsOutAMissWhileItRetriesTheServers(t *testing.T) {
	r := newRun(t, settings.DNSAuthoritative)
	r.port53 = silent
	r.appearIn(3*time.Minute, 3*time.Minute)
	r.finish(Ready)
	r.endedWithin(17*time.Minute, 10*time.Second)
	assert.Equal(t, []string{"A", "A"}, r.lookups(nlbName))
	assert.Greater(t, r.direct, 100)
}

func TestFallbackEndsWithItsCause(t *testing.T) {
	r := newRun(t, settings.DNSAuthoritative)
	r.port53 = silent
	assert.True(t, r.step().FellBack)
	r.port53 = nil
	assert.Equal(t, Ready, r.step().Outcome)
	assert.False(t, r.state.FellBack)
	assert.Empty(t, r.lookups(nlbName))
}

func TestABriefOutageCachesNoMiss(t *testing.T) {
	r := newRun(t, settings.DNSAuthoritative)
	r.makeOld()
	r.appearIn(never, never)
	for range 2 {
		r.port53 = nil
		r.step()
		r.port53 = silent
		assert.False(t, r.step().FellBack)
		assert.False(t, r.step().FellBack)
	}
	assert.Empty(t, r.lookups(nlbName))
	assert.True(t, r.step().FellBack, "a third failure in a row is an outage")
}

// endlessReferrals makes every server refer one label further down a long name, after a delay.
func endlessReferrals(r *run, delay time.Duration) {
	r.balancer.DNSName = strings.Repeat("a.", 20) + nlbZone
	apex := nlbZone
	r.port53 = func(query *dns.Msg) *dns.Msg {
		_ = r.clock.Sleep(r.t.Context(), delay)
		apex = "a." + apex
		return refers(rr("%s NS ns-2.awsdns.net.", apex))(query)
	}
}

func TestReferralsAreBounded(t *testing.T) {
	r := newRun(t, settings.DNSAuthoritative)
	endlessReferrals(r, 0)
	assert.Contains(t, r.step().Message, "more than 4 referrals")
}

func TestASlowHierarchyCannotOutlastTheStep(t *testing.T) {
	r := newRun(t, settings.DNSAuthoritative)
	r.makeOld()
	endlessReferrals(r, 1600*time.Millisecond)
	r.resolverFault[r.balancer.DNSName] = silent
	assert.True(t, r.step().FellBack)
	assert.Contains(t, r.state.Message, "deadline exceeded")
	assert.Len(t, r.lookups(r.balancer.DNSName), 1, "the fallback still has its turn")
}
