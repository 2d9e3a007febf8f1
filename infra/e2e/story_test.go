//go:build e2e

package e2e_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	sfntypes "github.com/aws/aws-sdk-go-v2/service/sfn/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/shared/api"
)

// No sweep or replay runs until the story is over: events alone drive it.
func TestDemoStory(t *testing.T) {
	w := newWorld(t)
	const throttles = 12
	w.Inject(localaws.Fault{Effect: localaws.Throttle, Service: localaws.ServiceELB, Operation: "CreateListener", Times: throttles})
	const apiServer = "health-protocol=HTTPS health-path=/readyz health-timeout=10 attribute.preserve_client_ip.enabled=false"
	internal := w.createUnresolved("api-internal", elbtypes.LoadBalancerSchemeEnumInternal, selecting(tags{
		"elbsync:listener:6443":  apiServer,
		"elbsync:listener:22623": "health-protocol=HTTPS health-path=/healthz",
	}))
	external := w.createUnresolved("api-external", elbtypes.LoadBalancerSchemeEnumInternetFacing, selecting(tags{
		"elbsync:listener:6443": apiServer,
	}))
	ids := w.launchPending(3, web)

	w.awaitServing(internal, nil, 6443, 22623)
	w.awaitServing(external, nil, 6443)
	assert.Len(t, w.elbCalls("CreateListener"), throttles+3)
	assert.Len(t, w.groups(), 3, "one group for each listener")
	assert.Empty(t, w.elbCalls("RegisterTargets"), "a pending instance was sent to ELB")

	w.boot(ids...)
	w.awaitServing(internal, ids, 6443, 22623)
	w.awaitServing(external, ids, 6443)

	eventually(w, "both names were looked up", true, func() bool {
		return w.Zone.Misses(internal.dnsName) > 0 && w.Zone.Misses(external.dnsName) > 0
	})
	require.Empty(t, heard[api.Ready](w, api.EventReady), "ready before its name existed")
	for _, b := range []balancer{internal, external} {
		w.Zone.Publish(b.dnsName)
	}
	w.awaitReady(internal.name, external.name)
	for _, b := range []balancer{internal, external} {
		assert.Contains(t, heard[api.Ready](w, api.EventReady), api.Ready{
			LoadBalancerARN: b.arn, Name: b.name, DNSName: b.dnsName, Addresses: []string{localaws.Address}, DNSVerified: true,
		})
	}
	eventually(w, "executions that have not succeeded", 0, func() (count int) {
		output, err := w.States.ListExecutions(w.ctx, &sfn.ListExecutionsInput{StateMachineArn: &w.Stack.StateMachine})
		require.NoError(t, err)
		for _, execution := range output.Executions {
			if execution.Status != sfntypes.ExecutionStatusSucceeded {
				count++
			}
		}
		return count
	})

	w.stop(ids[0])
	w.awaitServing(internal, ids[1:], 6443, 22623)
	w.awaitServing(external, ids[1:], 6443)
	assert.Empty(t, heard[api.Finding](w, api.EventProblem))
	w.requireConverged()
}

func TestLostRepliesLeaveOneGroupForEachListener(t *testing.T) {
	w := newWorld(t)
	for _, operation := range []string{"CreateTargetGroup", "CreateListener", "RegisterTargets"} {
		w.Inject(localaws.Fault{Effect: localaws.LoseReply, Service: localaws.ServiceELB, Operation: operation, Times: 2})
	}
	w.serving(w.launch(1, web), 80, 443)
	assert.Len(t, w.groups(), 2)
	w.requireConverged()
}

func TestSweepAloneReachesTheSameState(t *testing.T) {
	w := newWorld(t)
	w.HoldMessages()
	ids := w.launch(2, web)
	b := w.createNLB("web", listening(80))
	require.NoError(t, w.Purge(w.ctx))
	w.ReleaseMessages()

	w.sweep()
	w.awaitServing(b, ids, 80)
	w.awaitReady(b.name)
}

func TestIPTargets(t *testing.T) {
	w := newWorld(t)
	ids := w.launch(2, web)
	addresses := []string{*w.describe(ids[0]).PrivateIpAddress, *w.describe(ids[1]).PrivateIpAddress}
	b := w.createNLB("web", selecting(tags{"elbsync:listener:80": "target-type=ip"}))
	w.awaitServing(b, addresses, 80)

	w.terminate(ids[0])
	require.Nil(t, w.describe(ids[0]).PrivateIpAddress, "EC2 forgets the address")
	w.awaitServing(b, addresses[1:], 80)
	w.requireConverged()
}

func TestClassicLoadBalancer(t *testing.T) {
	w := newWorld(t)
	name := "classic-web"
	input := classic.CreateLoadBalancerInput{
		LoadBalancerName: &name, Subnets: []string{w.subnet},
		Listeners: []classictypes.Listener{{Protocol: new("tcp"), LoadBalancerPort: 80, InstancePort: new(int32(80))}},
	}
	for key, value := range selecting(nil) {
		input.Tags = append(input.Tags, classictypes.Tag{Key: &key, Value: &value})
	}
	created, err := w.Classic.CreateLoadBalancer(w.ctx, &input)
	require.NoError(t, err)
	w.Zone.Publish(*created.DNSName)
	members := func() (ids []string) {
		output, err := w.Classic.DescribeInstanceHealth(w.ctx, &classic.DescribeInstanceHealthInput{LoadBalancerName: &name})
		require.NoError(t, err)
		for _, state := range output.InstanceStates {
			ids = append(ids, *state.InstanceId)
		}
		return ids
	}

	ids := w.launch(1, web)
	eventually(w, "members", ids, members)
	w.awaitReady(name)
	w.stop(ids...)
	eventually(w, "members after the stop", nil, members)
	w.ok(w.EC2.StartInstances(w.ctx, &ec2.StartInstancesInput{InstanceIds: ids}))
	w.boot(ids...)
	eventually(w, "members after the start", ids, members)
	w.requireConverged()
}
