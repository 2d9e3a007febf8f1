package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestListenersAreManagedOnlyOnALoadBalancerWithValidTagsThatIsNotOff(t *testing.T) {
	manages := func(resource model.Resource, tags ...string) bool {
		return firstSeen(resource, tagged(resource, tags...)).ManagesListeners()
	}
	assert.True(t, manages(balancer))
	assert.True(t, manages(balancer, api.TagEnabled, "observe"))
	assert.False(t, manages(balancer, api.TagEnabled, "false"))
	assert.False(t, manages(balancer, api.TagMinHealthy, "x"))
	assert.False(t, manages(classic))
}

func TestOnlyAListenerThatIsAsDesiredNeedsNoOwnerCheck(t *testing.T) {
	d := declare(t, "")
	for _, c := range []struct {
		name   string
		change func(s *ResourceState)
		want   bool
	}{
		{"one that is as declared and forwards to our group needs none", func(*ResourceState) {}, true},
		{"one with another protocol needs it", func(s *ResourceState) { s.Listeners[0].Protocol = "UDP" }, false},
		{"one on an undeclared port needs it", func(s *ResourceState) { s.Listeners[0].Port = 80 }, false},
		{"one whose group is not ours needs it", func(s *ResourceState) {
			s.editGroup(nameOf(d), func(g *model.TargetGroup) { g.Ours = false })
		}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := converged(d)
			c.change(&s)
			assert.Equal(t, c.want, s.AsDesired(s.Listeners[0]))
		})
	}
}

func TestAForeignListenerHoldsBackOnlyItsOwnPort(t *testing.T) {
	s := firstSeen(balancer, declare(t, "", model.ListenerTag(80), ""))
	s.Listeners = []model.LiveListener{{ARN: "theirs", Port: 80, Foreign: true}}
	assert.Equal(t, "SaveGroupRecords Conflict CreateGroup:443 SaveEntry SyncTargets Conflict SetListener:443",
		tried(Resource(s)))
}

func TestATakenPortIsOneProblemThoughItHoldsTwoSteps(t *testing.T) {
	s := converged(declare(t, ""))
	s.Listeners[0].Foreign = true
	holds := all[Hold](Resource(s))
	require.Len(t, holds, 2)
	assert.Equal(t, holds[0], holds[1])
}

func TestARedirectNeedsNoGroup(t *testing.T) {
	s := firstSeen(balancer, declare(t, ""))
	redirect := model.Listener{Port: 80, Protocol: "HTTP", Default: model.Action{Redirect: model.Redirect{Port: 443}}}
	s.Declaration.Listeners = append(s.Declaration.Listeners, redirect)
	assert.Equal(t, "SaveGroupRecords CreateGroup:443 SaveEntry SyncTargets SetListener:80",
		tried(Resource(s), createKey(nameOf(s.Declaration))))
}

func TestAGroupIsDeletedOnlyAfterItsListener(t *testing.T) {
	s := converged(declare(t, "", model.ListenerTag(80), ""))
	s.Declaration = declare(t, "")
	const start = "SaveGroupRecords SaveEntry SyncTargets DeleteListener:80 "
	assert.Equal(t, start+"DeleteGroup:80 SyncTargets", tried(Resource(s)))
	assert.Equal(t, start+"SyncTargets", tried(Resource(s), listenerKey(80)))
}

func TestANewListenerIsDescribedWholeAndAnEditByItsDifference(t *testing.T) {
	d := declare(t, "")
	assert.Equal(t, "TCP:443 forwards to "+nameOf(d), only[SetListener](t, Resource(firstSeen(balancer, d))).Detail)

	s := converged(d)
	s.Listeners[0].Protocol = "UDP"
	assert.Equal(t, "port 443: protocol from UDP to TCP", only[SetListener](t, Resource(s)).Detail)
}
