//go:build e2e

package e2e_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// These have the account to themselves, because a killed function takes its whole batch of events with it.
func TestTrafficDuringReplacement(t *testing.T) {
	w := newWorld(t)
	w.SetTimeout(settings.Reconcile, timeoutForKills)
	// A replacement modifies the listener twice: to attach the new group, and to move the traffic.
	const beforeAttaching, beforeMoving = 0, 1
	w.playTogether(
		story{name: "alb", kind: alb, play: replaceOnAnALB},
		story{name: "nlb", play: replaceOnAnNLB},
		story{name: "killalb", kind: alb, play: killed(beforeMoving, replaceOnAnALB)},
		story{name: "killnlb", play: killed(beforeAttaching, replaceOnAnNLB)},
	)
	assert.GreaterOrEqual(t, strings.Count(w.log.String(), "Runtime exited"), 2, "both kills struck")
	assert.Len(t, w.groups(), 4)
	w.ForgetCalls()
	for _, name := range []string{"alb", "nlb", "killalb", "killnlb"} {
		assert.Empty(t, w.replay(api.Request{LoadBalancers: []string{name}}).Problems, name)
	}
	assert.Empty(t, w.elbWrites(), "a further pass wrote to ELB")
	assert.Empty(t, w.deadLetters())
}

// killed has the function die at one of its calls to modify the site's listener.
func killed(spared int, play func(*site)) func(*site) {
	return func(s *site) {
		s.Inject(localaws.Fault{
			Effect: localaws.Kill, Service: localaws.ServiceELB, Operation: "ModifyListener", Naming: "/" + s.name + "/", Spares: spared, Times: 1,
		})
		play(s)
	}
}

// moveToIPTargets returns once the listener forwards only to a new group, which has the instances' addresses.
func (s *site) moveToIPTargets() (old, next string) {
	s.t.Helper()
	old = s.listeners(s.balancer)[80]
	s.set(tags{"elbsync:listener:80": "target-type=ip replace=auto"})
	eventually(s.world, "the old group has left the action", false, func() bool { return lo.HasKey(s.weights(s.balancer, 80), old) })
	attached := slices.Collect(maps.Keys(s.weights(s.balancer, 80)))
	require.Len(s.t, attached, 1)
	addresses := lo.Map(s.ids, func(id string, _ int) string { return *s.describe(id).PrivateIpAddress })
	s.awaitHealth(attached[0], healthy(80, addresses...))
	assert.Equal(s.t, inState("unused", 80, s.ids...), s.health(old), "the old group keeps its targets at first")
	return old, attached[0]
}

func replaceOnAnALB(s *site) {
	_, next := s.moveToIPTargets()
	s.outlastGrace()
	assert.Len(s.t, s.ownGroups(), 2, "the old group went before its minute was over")
	eventually(s.world, "groups", []string{next}, s.ownGroups)
	assert.Empty(s.t, s.reported())
}

// The old group would stay for 10 minutes, which force cuts short.
func replaceOnAnNLB(s *site) {
	old, next := s.moveToIPTargets()
	s.outlastGrace()
	assert.Equal(s.t, inState("unused", 80, s.ids...), s.health(old))
	assert.Empty(s.t, s.reported())

	s.replay(api.Request{LoadBalancers: []string{s.name}, Force: true})
	eventually(s.world, "groups", []string{next}, s.ownGroups)
}
