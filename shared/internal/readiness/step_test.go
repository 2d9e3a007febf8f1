package readiness

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/virtual"
	"github.com/elbsync/elbsync/shared/settings"
)

var (
	start     = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	addresses = []string{"10.0.0.1", "10.0.0.2"}
)

// run plays the state machine, with the default settings, for a new and active load balancer.
type run struct {
	*world
	t        *testing.T
	settings settings.DNS
	balancer model.Resource
	state    State
}

func newRun(t *testing.T, mode settings.DNSMode) *run {
	return runIn(t, mode, nlbZone, nlbName, 900)
}

func runIn(t *testing.T, mode settings.DNSMode, apex, name string, negativeTTL int) *run {
	r := &run{
		world:    newWorld(virtual.NewClock(start, 1), apex, name, negativeTTL),
		t:        t,
		settings: settings.Default().DNS,
		balancer: model.Resource{ARN: "arn", State: "active", DNSName: bare(name), CreatedAt: start},
	}
	r.settings.Mode = mode
	return r
}

// step takes one step, checks what holds for every step, and waits as told.
func (r *run) step() State {
	r.t.Helper()
	began := r.clock.Now()
	next := Checker{Settings: r.settings, Clock: r.clock, Network: r.world}.Step(r.t.Context(), r.state, r.balancer)
	require.LessOrEqual(r.t, r.clock.Now().Sub(began), 12*time.Second)
	require.Equal(r.t, next.Done, next.Outcome != "")
	require.Equal(r.t, next.Done, next.WaitSeconds < 1)
	require.True(r.t, next.Outcome == Ready || next.Message != "")

	payload, err := json.Marshal(next)
	require.NoError(r.t, err)
	r.state = State{}
	require.NoError(r.t, json.Unmarshal(payload, &r.state))
	require.NoError(r.t, r.clock.Sleep(r.t.Context(), time.Duration(next.WaitSeconds)*time.Second))
	return r.state
}

func (r *run) finish(want Outcome) State {
	r.t.Helper()
	for !r.step().Done {
		require.Less(r.t, r.elapsed(), time.Hour, "the run does not end")
	}
	require.Equal(r.t, want, r.state.Outcome, r.state.Message)
	return r.state
}

func (r *run) elapsed() time.Duration { return r.clock.Now().Sub(start) }

func (r *run) endedWithin(from, slack time.Duration) {
	r.t.Helper()
	assert.GreaterOrEqual(r.t, r.elapsed(), from)
	assert.LessOrEqual(r.t, r.elapsed(), from+slack)
}

func (r *run) makeOld() { r.balancer.CreatedAt = start.Add(-24 * time.Hour) }

func TestNothingIsAskedUntilActive(t *testing.T) {
	for _, active := range []string{"active", "active_impaired"} {
		r := newRun(t, settings.DNSAuthoritative)
		r.balancer.State = "provisioning"
		assert.Contains(t, r.step().Message, "provisioning")
		assert.Empty(t, r.heard)
		assert.Zero(t, r.direct)

		r.balancer.State = active
		done := r.step()
		assert.Equal(t, Ready, done.Outcome)
		assert.Equal(t, Format, done.Format)
		assert.Equal(t, start, done.StartedAt)
		assert.Equal(t, start.Add(10*time.Second), done.ActiveAt)
		assert.Empty(t, done.Message)

		r.balancer = model.Resource{}
		assert.Equal(t, done, r.step(), "a finished run stays as it is")
	}
}

func TestOffAsksNothing(t *testing.T) {
	r := newRun(t, settings.DNSOff)
	assert.Equal(t, Ready, r.step().Outcome)
	assert.Empty(t, r.state.Addresses)
	assert.Empty(t, r.heard)
	assert.Zero(t, r.direct)
}

func TestFailedEndsAtOnce(t *testing.T) {
	r := newRun(t, settings.DNSOff)
	r.balancer.State, r.balancer.StateReason = "failed", "no free addresses"
	assert.Equal(t, NotReady, r.step().Outcome)
	assert.Contains(t, r.state.Message, "no free addresses")
}

func TestGoneTakesTwoMissesInARow(t *testing.T) {
	r := newRun(t, settings.DNSOff)
	r.balancer.State = "provisioning"
	r.settings.Timeout.Duration = 15 * time.Second // the last two looks are at and past it
	for _, arn := range []string{"", "arn", ""} {
		r.balancer.ARN = arn
		assert.False(t, r.step().Done)
	}
	assert.Equal(t, Gone, r.step().Outcome)
}

func TestWaitsAreWholeSeconds(t *testing.T) {
	for interval, want := range map[time.Duration]int{0: 1, time.Millisecond: 1, 1500 * time.Millisecond: 2, time.Minute: 60} {
		r := newRun(t, settings.DNSOff)
		r.balancer.State, r.settings.PollInterval.Duration = "provisioning", interval
		assert.Equal(t, want, r.step().WaitSeconds)
	}
}

func TestTimeoutSaysWhatWasSeenAndWhatToDo(t *testing.T) {
	for name, c := range map[string]struct {
		mode       settings.DNSMode
		arrange    func(*run)
		seen, cure string
	}{
		"never active":    {settings.DNSOff, func(r *run) { r.balancer.State = "provisioning" }, "provisioning", "ELB console"},
		"no name":         {settings.DNSResolver, func(r *run) { r.balancer.DNSName = "" }, "cannot be looked up", "dns-mode"},
		"bad name":        {settings.DNSAuthoritative, func(r *run) { r.balancer.DNSName = "a..b" }, `"a..b"`, "dns-mode"},
		"one server lags": {settings.DNSAuthoritative, func(r *run) { r.appearIn(0, never) }, "1 of the 2 name servers that answered (ns-3.awsdns.net)", "AWS Support"},
		"cached miss":     {settings.DNSResolver, func(r *run) { r.appearIn(never, never) }, "had no address for " + bare(nlbName), "dns-settle"},
		"long settle":     {settings.DNSResolver, func(r *run) { r.settings.Settle.Duration = time.Hour }, "not looked up until", "lower dns-settle"},
		"broken resolver": {settings.DNSResolver, func(r *run) { r.resolverFault[nlbName] = rcode(2) }, "SERVFAIL", "dns-resolver"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, c.mode)
			r.settings.Timeout.Duration = 305 * time.Second
			c.arrange(r)
			message := r.finish(NotReady).Message
			r.endedWithin(305*time.Second, 2*time.Second)
			for _, part := range []string{"after 5m5s", c.seen, c.cure, "replay"} {
				assert.Contains(t, message, part)
			}
		})
	}
}
