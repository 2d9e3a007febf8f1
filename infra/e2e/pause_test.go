//go:build e2e

package e2e_test

import (
	"slices"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// pauseTakesHold is the promise: no write starts later than this after a pause.
const pauseTakesHold = 5 * time.Second

// This has the account to itself, because a pause stops everything.
func TestTrafficDuringAPause(t *testing.T) {
	newWorld(t).playTogether(story{name: "paused", play: pauseInABurst})
}

func pauseInABurst(s *site) {
	// One pass makes these listeners one after another, and ELB is slow enough for that to take 40 s.
	ports := append(lo.RangeFrom[int32](8001, 10), 80)
	for _, operation := range []string{"CreateTargetGroup", "CreateListener"} {
		s.Inject(localaws.Fault{Effect: localaws.Slow, Service: localaws.ServiceELB, Operation: operation})
	}
	pause := s.elbsync("pause", "--reason", "a bad tag")
	s.ForgetCalls()
	s.tag(s.balancer.arn, lo.OmitByKeys(listening(ports...), []string{"elbsync:match:role"}))
	eventually(s.world, "the burst has begun", true, func() bool { return len(s.elbWrites()) >= 2 })

	succeed(s.t, pause)
	paused := s.replay(api.Request{Status: true}).Pause
	require.NotNil(s.t, paused)
	// From here on only the pause holds the functions back, and each of them is given more to do.
	s.Heal()
	ids := slices.Concat(s.ids, s.launch(1, tags{"role": s.name}))
	refused := finish(s.t, s.elbsync("drain", ids[0]))
	assert.Equal(s.t, exitRefused, refused.code)
	assert.Regexp(s.t, `paused .*a bad tag`, refused.stderr)
	assert.Empty(s.t, s.drained())
	assert.Regexp(s.t, `paused .*a bad tag`, finish(s.t, s.elbsync("status")).stdout)
	assert.Regexp(s.t, `paused .*a bad tag`, finish(s.t, s.elbsync("doctor")).stdout)
	assert.NotEmpty(s.t, s.replay(api.Request{LoadBalancers: []string{s.name}, Force: true}).Changes, "no work is left")
	eventually(s.world, "register has had the new instance's event", true, func() bool {
		return slices.ContainsFunc(s.Calls(localaws.ServiceEC2), func(call localaws.Call) bool {
			return call.Function == settings.Register && call.Names(ids[3])
		})
	})
	// A pass that had missed the pause would write in this time, now that ELB is quick again.
	time.Sleep(time.Until(paused.Since.Add(2 * pauseTakesHold)))

	writes := lo.Filter(s.Calls(localaws.ServiceELB), func(call localaws.Call, _ int) bool { return call.Writes() })
	last := writes[len(writes)-1]
	s.t.Logf("the last of %d writes started %.1f s after the pause", len(writes), last.At.Sub(paused.Since).Seconds())
	require.LessOrEqual(s.t, last.At.Sub(paused.Since), pauseTakesHold, "%s", last)
	require.True(s.t, writes[0].At.Before(paused.Since), "the function was not at work before the pause")
	require.Less(s.t, len(s.listeners(s.balancer)), len(ports), "the burst ended by itself")
	require.Equal(s.t, healthy(80, s.ids...), s.health(s.listeners(s.balancer)[80]))

	// With its messages lost, only the resume itself can lead to the work that is left.
	require.NoError(s.t, s.Purge(s.ctx))
	succeed(s.t, s.elbsync("resume"))
	s.awaitServing(s.balancer, ids, ports...)
	s.awaitStream(on(80, ids...)...)
	assert.Len(s.t, s.groups(), len(ports), "one group for each listener")
	after := s.replay(api.Request{Status: true})
	assert.Nil(s.t, after.Pause)
	assert.NotContains(s.t, s.log.String(), `"msg":"sweep"`)
	assert.Zero(s.t, after.Sweep.LastRun, "the resume passes for a sweep, and so would hide a dead one from doctor")
	assert.Empty(s.t, s.reported())
	assert.Empty(s.t, s.deadLetters())
}
