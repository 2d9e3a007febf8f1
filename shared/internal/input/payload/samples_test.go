package payload

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	eventsDir   = "../../../../events/"
	id          = "i-0123456789abcdef0"
	instanceARN = "arn:aws:ec2:us-east-1:123456789012:instance/" + id
	elb         = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"
	balancerARN = elb + "loadbalancer/net/api/50dc6c495c0c9188"
	listenerARN = elb + "listener/net/api/50dc6c495c0c9188/f2f7dc8efc522ab2"
	groupARN    = elb + "targetgroup/web/73e2d6bc24d8a067"
	deployer    = "arn:aws:sts::123456789012:assumed-role/deploy/session"
	classicARN  = elb + "loadbalancer/legacy"
)

var home = model.Home{Partition: "aws", Region: "us-east-1", Account: "123456789012"}

func sample(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(eventsDir + name + ".json")
	require.NoError(tb, err)
	return string(data)
}

func sampleNames(tb testing.TB) []string {
	tb.Helper()
	var names []string
	for _, pattern := range []string{"*.json", "ignored/*.json"} {
		paths, err := filepath.Glob(eventsDir + pattern)
		require.NoError(tb, err)
		for _, path := range paths {
			names = append(names, strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), eventsDir), ".json"))
		}
	}
	require.NotEmpty(tb, names)
	return names
}

func replayOf(t *testing.T, payload string) []model.Request {
	t.Helper()
	got, err := Parse([]byte(payload), home)
	require.NoError(t, err)
	require.Nil(t, got.Batch)
	return got.Replay
}

func TestSamples(t *testing.T) {
	at := time.Date(2026, 3, 2, 9, 30, 0, 0, time.UTC)
	instance := func(event string, i model.InstanceEvent) []model.Request {
		i.ID = id
		return []model.Request{{Event: event, Time: at, Instances: []model.InstanceEvent{i}}}
	}
	resource := func(event, arn string, verb model.Verb, tags *model.TagChange) []model.Request {
		return []model.Request{{Event: event, Time: at, Caller: deployer, Resources: []model.ResourceEvent{{ARN: arn, Group: arn == groupARN, Verb: verb, Tags: tags}}}}
	}
	ignored := func(event, what, why string) []model.Request {
		return []model.Request{{Event: event, Time: at, Caller: deployer, Skipped: []api.Finding{{Resource: what, Reason: api.Ignored, Message: why}}}}
	}
	inGroup := func(state, hook string) model.InstanceEvent {
		return model.InstanceEvent{Lifecycle: model.Lifecycle{Group: "web", State: state}, Hook: hook}
	}
	const settings = "health-protocol=HTTPS health-path=/readyz"
	removed := removal("elbsync:listener:22623")
	members := &model.TagChange{Set: map[string]string{"elbsync:enabled": "true", "elbsync:match:role": "control-plane"}}
	all := &model.TagChange{Set: map[string]string{"elbsync:enabled": "true", "elbsync:match:role": "control-plane", "elbsync:listener:6443": settings}}
	running := instance(eventnames.StateChange, model.InstanceEvent{State: "running"})
	dry := instance(eventnames.StateChange, model.InstanceEvent{State: "running"})
	dry[0].DryRun, dry[0].KeepGrace = true, true
	letter := instance(eventnames.StateChange, model.InstanceEvent{State: "running"})
	letter[0].KeepGrace = true
	read := ignored("DescribeTargetHealth", "DescribeTargetHealth", "the call changes nothing that elbsync looks after")

	want := map[string][]model.Request{
		"instance-running":      running,
		"instance-stopping":     instance(eventnames.StateChange, model.InstanceEvent{State: "stopping"}),
		"instance-terminated":   instance(eventnames.StateChange, model.InstanceEvent{State: "terminated"}),
		"instance-spot-warning": instance(eventnames.SpotWarning, model.InstanceEvent{SpotWarning: true}),
		"instance-tag-change": instance(eventnames.TagChange, model.InstanceEvent{
			Tags: &model.TagChange{Set: map[string]string{"role": "control-plane"}, Removed: []string{"elbsync:drain"}},
		}),
		"auto-scaling-terminate-hook":   instance(eventnames.TerminateAction, inGroup("Terminating:Wait", "elbsync-drain")),
		"auto-scaling-warm-launch-hook": instance(eventnames.LaunchAction, inGroup("Warmed:Pending:Wait", "elbsync-join")),
		"auto-scaling-left-warm-pool":   instance(eventnames.Launched, inGroup("InService", "")),
		"auto-scaling-standby":          instance("EnterStandby", inGroup("Standby", "")),
		"ignored/rebalance-recommendation": {{Event: eventnames.Rebalance, Time: at, Skipped: []api.Finding{{Resource: id, Reason: api.Ignored,
			Message: "a rebalance recommendation means only a raised risk of interruption, so the instance stays in service; " +
				"it leaves at its EC2 Spot Instance Interruption Warning, or when Auto Scaling replaces it"}}}},

		"balancer-created":              resource("CreateLoadBalancer", balancerARN, model.Created, all),
		"balancer-classic-created":      resource("CreateLoadBalancer", classicARN, model.Created, members),
		"balancer-deleted":              resource("DeleteLoadBalancer", balancerARN, model.Deleted, nil),
		"balancer-tags-added":           resource("AddTags", balancerARN, model.Tagged, all),
		"balancer-tags-removed":         resource("RemoveTags", balancerARN, model.Tagged, removed),
		"balancer-tag-change":           resource(eventnames.TagChange, balancerARN, model.Tagged, &model.TagChange{Set: map[string]string{"elbsync:listener:6443": settings}}),
		"balancer-group-tag-change":     resource(eventnames.TagChange, groupARN, model.Tagged, members),
		"balancer-listener-deleted":     resource("DeleteListener", balancerARN, model.Edited, nil),
		"balancer-targets-deregistered": resource("DeregisterTargets", groupARN, model.Edited, nil),

		"record-create-load-balancer":         resource("CreateLoadBalancer", balancerARN, model.Created, all),
		"record-classic-create-load-balancer": resource("CreateLoadBalancer", classicARN, model.Created, members),
		"record-log-file":                     {read[0], resource("DeregisterTargets", groupARN, model.Edited, nil)[0]},

		"request-instances":       {{Instances: []model.InstanceEvent{{ID: id}}}},
		"request-dry-run":         {{Options: model.Options{DryRun: true}, Resources: []model.ResourceEvent{{Name: "api"}}}},
		"request-force":           {{Options: model.Options{Force: true}, Resources: []model.ResourceEvent{{Name: "api"}, {ARN: groupARN, Group: true}}}},
		"request-status":          {{Options: model.Options{DryRun: true, Status: true, Polls: true}}},
		"request-explain":         {{Options: model.Options{DryRun: true, Explain: true}, Instances: []model.InstanceEvent{{ID: id}}}},
		"request-pause":           {{Pause: new(true), Reason: "checking an outage"}},
		"request-resume":          {{Pause: new(false)}},
		"request-sweep":           {{}},
		"request-scheduled-sweep": {{Event: eventnames.Scheduled, Time: at}},
		"request-quoted-event":    running,

		"dead-letter":                 letter,
		"dead-letter-receive-message": letter,
		"dead-letter-batch-dry-run":   dry,

		// The rules drop these two, but a person may still replay them.
		"ignored/instance-pending": instance(eventnames.StateChange, model.InstanceEvent{State: "pending"}),
		"ignored/own-call":         resource("RegisterTargets", groupARN, model.Edited, nil),

		"ignored/read-only-call": read,
		"ignored/failed-call":    ignored("DeleteTargetGroup", "DeleteTargetGroup", `the call failed with "ResourceInUseException", so it changed nothing`),
		"ignored/other-service-tag-change": ignored(eventnames.TagChange, "arn:aws:lambda:us-east-1:123456789012:function:billing",
			"it is not an instance, a load balancer or a target group"),
	}
	for name, caller := range map[string]string{
		"balancer-tag-change": "", "balancer-group-tag-change": "", "ignored/other-service-tag-change": "",
		"balancer-listener-deleted": "arn:aws:iam::123456789012:user/operator",
		"ignored/own-call":          "arn:aws:sts::123456789012:assumed-role/elbsync-reconcile/session",
	} {
		want[name][0].Caller = caller
	}
	for name, position := range map[string]int{"balancer-targets-deregistered": 0, "record-log-file": 1, "ignored/own-call": 0} {
		want[name][position].Targets = []model.Target{{ID: id, Port: 8080}}
	}
	names := sampleNames(t)
	assert.Len(t, names, len(want))
	for _, name := range names {
		t.Run(name, func(t *testing.T) { assert.Equal(t, want[name], replayOf(t, sample(t, name))) })
	}
}
