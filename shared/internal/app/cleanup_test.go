package app_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

func TestOneReadThatMissesALoadBalancerDeletesNothing(t *testing.T) {
	w := newWorld(t)
	// The refused listener leaves its group unused, so ELB would not stand in the way of deleting it.
	arn := w.balancer("api", map[string]string{api.TagListener + "443": "certificate=" + certificate})
	w.instance("web")
	w.settle()
	groups := w.AWS.Groups()
	require.Len(t, groups, 2)

	missed := false
	w.AWS.ELBLag = 24 * time.Hour
	w.AWS.OnCall = func(call *awssim.Call) {
		if call.Is("DescribeLoadBalancers") && call.ErrorCode == "LoadBalancerNotFound" {
			missed, w.AWS.ELBLag = true, 0
		}
	}
	w.ask(api.Request{LoadBalancers: []string{arn}})
	w.Run(5 * time.Minute)

	require.True(t, missed)
	assert.Zero(t, w.calls("DeleteTargetGroup"))
	assert.Equal(t, groups, w.AWS.Groups())
}

func TestANewGroupThatELBBrieflyMissesKeepsItsLedger(t *testing.T) {
	w := newWorld(t)
	id := w.instance("web")
	group, err := w.AWS.CreateGroup(awssim.Group{
		Name: "own", Shape: awssim.Shape{Protocol: "TCP", Port: 80, TargetType: "ip"},
		Tags: map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web"},
	})
	require.NoError(t, err)
	w.Run(10 * time.Second)
	require.Len(t, w.registered(), 1)

	// Once the instance has stopped, only the ledger can tell that its address is ours to remove.
	w.AWS.Quiet = true
	require.NoError(t, w.AWS.Stop(id))
	w.AWS.ELBLag = 40 * time.Second
	w.ask(api.Request{TargetGroups: []string{group.ARN}})
	w.settle()

	w.ask(api.Request{TargetGroups: []string{group.ARN}})
	assert.Empty(t, w.registered())
}

func TestAResourceIsForgottenAnHourAfterItsLastTag(t *testing.T) {
	w := newWorld(t)
	w.Sweeping = true
	arn := w.balancer("api", nil)
	id := w.instance("web")
	w.settle()
	stored := func() []store.Item {
		return slices.DeleteFunc(w.AWS.Table.Items(), func(item store.Item) bool {
			return item.Partition == "lease" || !strings.Contains(item.Partition+item.Sort, arn)
		})
	}
	items := len(stored())

	require.NoError(t, w.AWS.Tag(arn, nil, api.TagEnabled, api.TagMatch+"role", api.TagListener+"80"))
	w.Run(59 * time.Minute)
	assert.Len(t, stored(), items, "tags that are put back within the hour lose nothing")
	assert.Len(t, w.ask(api.Request{Status: true}).Resources, 1)

	w.Run(15 * time.Minute)
	assert.Empty(t, stored())
	assert.Empty(t, w.ask(api.Request{Status: true}).Resources)
	assert.Zero(t, w.calls("elb-writes"))
	assert.Equal(t, []string{id}, w.registered(), "traffic still flows")
}

func TestADenialOnADeletedGroupIsNoProblem(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.settle()
	w.HoldEvents()
	require.NoError(t, w.AWS.DeleteBalancer(arn))
	w.Run(time.Minute)
	require.NoError(t, w.AWS.DeleteGroup(w.AWS.Groups()[0].ARN))
	w.AWS.Inject(awssim.Rule{Fault: awssim.Denied, Calls: "RegisterTargets"})

	w.AWS.InstancesQueue.Send(`{"instances":["` + w.instance("web") + `"]}`)
	w.Run(5 * time.Second)
	assert.NotZero(t, w.calls("RegisterTargets"))
	assert.Empty(t, w.ask(api.Request{Status: true}).Problems)
}

func TestWhatWasAddedToAClassicNamesakeStaysOurs(t *testing.T) {
	w := newWorld(t)
	classic := awssim.Balancer{Name: "old", Kind: api.KindClassic, Tags: map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web"}}
	first, err := w.AWS.CreateBalancer(classic)
	require.NoError(t, err)
	w.settle()
	w.AWS.Quiet = true
	require.NoError(t, w.AWS.DeleteBalancer(first.ARN))
	classic.Tags = map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "next", api.TagMinHealthy: "0"}
	_, err = w.AWS.CreateBalancer(classic)
	require.NoError(t, err)
	w.AWS.Quiet = false

	w.instance("web")
	w.settle()
	require.Len(t, w.AWS.Targets(first.ARN), 1, "register follows the deleted one's selector")
	w.ask(api.Request{LoadBalancers: []string{"old"}})
	w.settle()
	assert.Empty(t, w.AWS.Targets(first.ARN))
}
