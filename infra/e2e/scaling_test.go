//go:build e2e

package e2e_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/infra/e2e/internal/requests"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

const joinHook, drainHook, strangersHook = "elbsync-join", "elbsync-drain", "backup"

// No sweep runs here, so that the events alone have to be enough. The roll shows that hooks which wait hold up no drain.
func TestTrafficDuringAutoScalingAndARoll(t *testing.T) {
	w := newWorld(t)
	w.playTogether(
		story{name: "refresh", scaled: true, play: scaleInAndRefresh},
		story{name: "stranger", scaled: true, play: leaveAStrangersHook},
		story{name: "warm", scaled: true, size: 2, play: useAWarmPool},
		story{name: "standby", scaled: true, size: 2, play: standBy},
		story{name: "roll", size: 11, play: rollInPairs},
	)
	assert.Empty(t, w.deadLetters())
}

// This has the account to itself, because a killed function takes its whole batch of events with it.
func TestTrafficDuringAutoScalingWithAKilledFunction(t *testing.T) {
	w := newWorld(t)
	w.SetTimeout(settings.Register, timeoutForKills)
	w.playTogether(story{name: "killed", scaled: true, size: 2, play: func(s *site) {
		for _, hook := range []string{drainHook, joinHook} {
			s.Inject(localaws.Fault{
				Effect: localaws.Kill, Service: localaws.ServiceAutoScaling, Operation: "CompleteLifecycleAction", Naming: hook, Times: 1,
			})
		}
		scaleInAndRefresh(s)
	}})
	assert.Equal(t, 2, strings.Count(w.log.String(), "Runtime exited"), "both kills struck")
	assert.Empty(t, w.deadLetters())
}

// This has the account to itself, because its sweeps would hide a fault in the handling of events.
func TestTrafficDuringAutoScalingWithLostEvents(t *testing.T) {
	w := newWorld(t)
	w.LoseHookEvents("lost")
	w.playTogether(story{name: "lost", scaled: true, size: 2, play: func(s *site) {
		g := s.hookedGroup()
		g.sweeps = true
		g.scaleInAndRefresh()
	}})
	assert.NotRegexp(t, ` aws .*Lifecycle Action`, w.log.String(), "an event was not lost")
	assert.Empty(t, w.deadLetters())
}

// hooked is a site's Auto Scaling group, with both of elbsync's hooks.
type hooked struct {
	scalingGroup
	site        *site
	targetGroup string
	// sweeps runs a sweep whenever the instances' states have changed.
	sweeps bool
	// targets remembers each instance's target, since a terminated instance loses its address.
	targets map[string]string
}

func (s *site) hookedGroup() hooked {
	g := hooked{scalingGroup: scalingGroup{s.world, s.name}, site: s, targetGroup: s.listeners(s.balancer)[80], targets: map[string]string{}}
	g.addHooks(launchHook(joinHook), terminationHook(drainHook))
	for _, id := range s.ids {
		g.targetOf(id)
	}
	return g
}

func (g hooked) targetOf(id string) string {
	if !lo.HasKey(g.targets, id) {
		g.targets[id] = *g.describe(id).PrivateIpAddress + ":80"
	}
	return g.targets[id]
}

// watchUntil fails if an instance enters service before it is healthy, or is terminated before it has drained.
func (g hooked) watchUntil(what string, done func(states map[string]string) bool) {
	g.t.Helper()
	var last map[string]string
	eventually(g.world, what, true, func() bool {
		states, health := g.states(), g.health(g.targetGroup)
		// An instance that left service between the two reads may be draining already.
		later := g.states()
		for id, state := range states {
			if target := g.targetOf(id); state == inService && later[id] == inService {
				require.Equal(g.t, "healthy", health[target], "%s is in service", id)
			}
		}
		for id, target := range g.targets {
			require.False(g.t, !lo.HasKey(states, id) && lo.HasKey(health, target), "%s was terminated while it was %s", id, health[target])
		}
		if g.sweeps && !maps.Equal(states, last) {
			g.startSweep()
		}
		last = states
		return done(states)
	})
}

func scaleInAndRefresh(s *site) { s.hookedGroup().scaleInAndRefresh() }

func (g hooked) scaleInAndRefresh() {
	size := len(g.site.ids) - 1
	g.resize(int32(size))
	g.watchUntil("the group has scaled in", func(states map[string]string) bool { return len(states) == size })

	g.startRefresh()
	g.watchUntil("the refresh has ended", func(map[string]string) bool {
		return g.refreshStatus() == scalingtypes.InstanceRefreshStatusSuccessful
	})
	fresh := g.await(size, inService)
	assert.Empty(g.t, lo.Intersect(fresh, g.site.ids), "old instances are left")
	g.site.awaitAnswerers(80, requests.Request{}, on(80, fresh...))
	assert.Empty(g.t, g.site.reported())
}

// hookCalls returns the functions' calls about one hook of the group.
func (g hooked) hookCalls(hook string) []localaws.Call {
	return lo.Filter(g.Calls(localaws.ServiceAutoScaling), func(call localaws.Call, _ int) bool {
		return call.Form.Get("AutoScalingGroupName") == g.name && call.Form.Get("LifecycleHookName") == hook
	})
}

func leaveAStrangersHook(s *site) {
	g := s.hookedGroup()
	g.addHooks(terminationHook(strangersHook))
	g.resize(2)
	leaving := g.await(1, terminatingWait)[0]
	g.watchUntil("elbsync has completed its own hook", func(map[string]string) bool { return g.heartbeat(drainHook, leaving) != nil })
	assert.NotContains(s.t, s.health(g.targetGroup), g.targetOf(leaving))

	s.outlastGrace()
	assert.Equal(s.t, terminatingWait, g.states()[leaving])
	assert.NotContains(s.t, s.health(g.targetGroup), g.targetOf(leaving), "it came back while it waited for the other hook")
	assert.Empty(s.t, g.hookCalls(strangersHook))
	require.NoError(s.t, g.complete(strangersHook, leaving, "CONTINUE"))
	assert.NotContains(s.t, g.states(), leaving)
}

// registrations counts the functions' calls that registered the instance in the site's target group.
func (g hooked) registrations(id string) int {
	address, _, _ := strings.Cut(g.targetOf(id), ":")
	return len(g.callsToELB(func(call localaws.Call) bool {
		named := slices.Concat(slices.Collect(maps.Values(call.Form))...)
		return call.Operation == "RegisterTargets" && call.Names(g.targetGroup) && slices.Contains(named, address)
	}))
}

// requireOut fails if the instance is a target, even after a full pass, or answers the client.
func (g hooked) requireOut(id string) {
	g.t.Helper()
	before := g.site.answered(on(80, id)...)
	g.replay(api.Request{LoadBalancers: []string{g.name}})
	require.NotContains(g.t, g.health(g.targetGroup), g.targetOf(id))
	enough := g.site.stream.Tally().Sent + requests.PerSecond
	eventually(g.world, "more requests were sent", true, func() bool { return g.site.stream.Tally().Sent >= enough })
	require.Equal(g.t, before, g.site.answered(on(80, id)...), "%s answered", id)
}

func (g hooked) watchUntilState(id, state string) {
	g.t.Helper()
	g.watchUntil(id+" is "+state, func(states map[string]string) bool { return states[id] == state })
}

func useAWarmPool(s *site) {
	g := s.hookedGroup()
	g.addWarmPool(3)
	warm := g.await(1, warmedRunning)[0]
	g.requireOut(warm)
	require.Zero(s.t, g.registrations(warm), "it was a target on its way into the pool")

	g.resize(3)
	g.watchUntilState(warm, inService)
	s.awaitStream(on(80, warm)...)
	require.NotZero(s.t, g.registrations(warm))

	g.resize(2)
	reused := g.await(1, warmedWait)[0]
	g.watchUntilState(reused, warmedRunning)
	g.requireOut(reused)

	g.resize(3)
	g.watchUntilState(reused, inService)
	s.awaitStream(on(80, reused)...)
	assert.Empty(s.t, s.reported())
}

func standBy(s *site) {
	g, id := s.hookedGroup(), s.ids[0]
	g.enterStandby(id)
	s.awaitHealth(g.targetGroup, health{g.targetOf(s.ids[1]): "healthy"})
	g.requireOut(id)

	g.exitStandby(id)
	s.awaitStream(on(80, id)...)
	assert.Empty(s.t, s.reported())
}
