//go:build e2e

package readiness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/settings"
)

// unboundConfig confines unbound to its stub zones: it sends from loopback, has no validator
// to prime, and may query neither anything outside 127/8 nor the addresses in the test's NS records.
const unboundConfig = `server:
	interface: %s
	outgoing-interface: 127.0.0.1
	do-ip6: no
	do-not-query-localhost: no
	do-not-query-address: 0.0.0.0/2
	do-not-query-address: 64.0.0.0/3
	do-not-query-address: 96.0.0.0/4
	do-not-query-address: 112.0.0.0/5
	do-not-query-address: 120.0.0.0/6
	do-not-query-address: 124.0.0.0/7
	do-not-query-address: 126.0.0.0/8
	do-not-query-address: 128.0.0.0/1
	do-not-query-address: 127.53.0.0/16
	module-config: "iterator"
	username: ""
	chroot: ""
	pidfile: ""
	directory: %q
	use-syslog: no
remote-control:
	control-enable: no
`

// loopback is a Network that knows only the test's own servers. It maps
// port 53 to their high ports, so that the test needs no privileges.
type loopback map[string]string

func (l loopback) Exchange(ctx context.Context, query *dns.Msg, server string) (*dns.Msg, error) {
	address, ok := l[server]
	if !ok {
		return nil, fmt.Errorf("%q is not one of the test's loopback servers", server)
	}
	return Wire{}.Exchange(ctx, query, address)
}

// startUnbound serves a hierarchy behind a real unbound, and returns a Checker that uses them.
// The name exists on one server 3 s from now, and on both from the time returned, 2.5 s later.
func startUnbound(t *testing.T) (Checker, time.Time) {
	t.Helper()
	program, err := exec.LookPath("unbound")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/unbound")
	}
	require.NoError(t, err, "install unbound")

	w := newWorld(clock.Real{}, nlbZone, nlbName, 900)
	w.appearIn(3*time.Second, 5500*time.Millisecond)
	network, stubs := loopback{}, map[string]string{}
	for _, s := range w.servers {
		address := serveDNS(t, func(query *dns.Msg) *dns.Msg { return s.answer(query, time.Now()) })
		network[s.ip+":53"] = address
		stubs[s.apex] += "\tstub-addr: " + strings.Replace(address, ":", "@", 1) + "\n"
	}

	udp, tcp := listen(t)
	resolver, dir := tcp.Addr().String(), t.TempDir()
	network[resolver] = resolver
	config := fmt.Sprintf(unboundConfig, strings.Replace(resolver, ":", "@", 1), dir)
	for apex, servers := range stubs {
		config += fmt.Sprintf("stub-zone:\n\tname: %q\n\tstub-prime: no\n\tstub-first: no\n%s", apex, servers)
	}
	path := filepath.Join(dir, "unbound.conf")
	require.NoError(t, os.WriteFile(path, []byte(config), 0o600))
	require.NoError(t, udp.Close())
	require.NoError(t, tcp.Close())

	unbound := exec.CommandContext(t.Context(), program, "-d", "-c", path)
	unbound.Stderr = t.Output()
	require.NoError(t, unbound.Start())
	t.Cleanup(func() { _ = unbound.Wait() })

	checker := Checker{Clock: clock.Real{}, Network: network, Settings: settings.DNS{
		Mode:         settings.DNSAuthoritative,
		Resolver:     resolver,
		PollInterval: settings.Duration{Duration: time.Second},
		Timeout:      settings.Duration{Duration: 20 * time.Second},
	}}
	require.Eventually(t, func() bool {
		_, err := checker.askResolver(t.Context(), ".", dns.TypeSOA)
		return err == nil
	}, 10*time.Second, 20*time.Millisecond, "unbound does not answer")
	return checker, w.lag.lateAt
}

// runToReady fails if a step that began once the name existed does not end the run.
func runToReady(t *testing.T, checker Checker, exists time.Time) {
	t.Helper()
	var state State
	for !state.Done {
		time.Sleep(time.Duration(state.WaitSeconds) * time.Second)
		began := time.Now()
		state = checker.Step(t.Context(), state, model.Resource{ARN: "arn", State: "active", DNSName: bare(nlbName)})
		require.True(t, state.Done || began.Before(exists), "the name exists, and the run goes on: %s", state.Message)
		require.LessOrEqual(t, time.Duration(state.WaitSeconds)*time.Second, checker.Settings.PollInterval.Duration)
	}
	require.Equal(t, Ready, state.Outcome, state.Message)
	assert.False(t, time.Now().Before(exists), "it is ready before both servers have the name")
	assert.Equal(t, addresses, state.Addresses)
	assert.False(t, state.FellBack, state.Message)
}

func TestUnboundCachesNoMiss(t *testing.T) {
	t.Parallel()
	checker, exists := startUnbound(t)
	runToReady(t, checker, exists)

	reply, err := checker.askResolver(t.Context(), nlbName, dns.TypeA)
	require.NoError(t, err)
	assert.ElementsMatch(t, addresses, addressesOf(nlbName, reply.Answer))
}

// The control: one early lookup does the harm that the test above looks for.
func TestUnboundCachesAnEarlyLookup(t *testing.T) {
	t.Parallel()
	checker, exists := startUnbound(t)
	early, err := checker.askResolver(t.Context(), nlbName, dns.TypeA)
	require.NoError(t, err)
	require.Equal(t, dns.RcodeNameError, early.Rcode)

	runToReady(t, checker, exists)

	late, err := checker.askResolver(t.Context(), nlbName, dns.TypeA)
	require.NoError(t, err)
	assert.Equal(t, dns.RcodeNameError, late.Rcode)
	assert.InDelta(t, 900, negativeTTL(late).Seconds(), 30)
}
