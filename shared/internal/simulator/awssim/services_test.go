package awssim

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/miekg/dns"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/settings"
)

func (f fixture) filtered(name, value string) []ec2types.Reservation {
	filters := []ec2types.Filter{{Name: &name, Values: []string{value}}}
	return must(f.sdk.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{Filters: filters})).Reservations
}

func TestFiltersHaveWildcardsAndEscapes(t *testing.T) {
	f := setUp()
	for _, role := range []string{"web*", "web1", `web\`} {
		must(f.Launch(Instance{Tags: map[string]string{"role": role}}))
	}
	for value, matches := range map[string]int{"web*": 3, "web?": 3, `web\*`: 1, `web\\`: 1, "WEB1": 0, "web": 0} {
		assert.Len(t, f.filtered("tag:role", value), matches, value)
	}
	assert.Empty(t, f.filtered("instance-id", "i-0123456789abcdef0"))
	require.NoError(t, f.Terminate(f.instance))
	f.pass(time.Minute)
	assert.Len(t, f.filtered("vpc-id", DefaultVPC), 3)
	assert.Empty(t, f.filtered("instance-id", f.instance)[0].Instances[0].NetworkInterfaces)
}

func TestFaults(t *testing.T) {
	for fault, want := range map[Fault]struct {
		code            string
		applied, killed bool
	}{
		Throttle: {code: "Throttling"}, ServerError: {code: "ServiceUnavailable"}, Denied: {code: "AccessDenied"},
		Hang: {code: "Timeout"}, ReplyLost: {code: "ConnectionReset", applied: true}, ReplyHangs: {code: "Timeout", applied: true},
		Kill: {code: "Killed", killed: true}, KillAfter: {"Killed", true, true},
	} {
		f := setUp()
		f.Inject(Rule{Fault: fault, Calls: "RegisterTargets", Count: 1})
		within, invocation := f.Begin(8 * time.Second)
		_, err := changeTargets[struct{}](within, client{f.AWS, settings.Register}, ELB, "RegisterTargets", f.tg, []TargetID{{ID: f.instance}}, view.register)
		assert.Equal(t, want.code, codeOf(err), fault)
		assert.Equal(t, want.applied, len(f.Targets(f.tg)) == 1, fault)
		assert.Equal(t, want.killed, invocation.Killed(), fault)
		assert.Equal(t, want.code == "Timeout", errors.Is(within.Err(), context.DeadlineExceeded), fault)
		assert.Equal(t, "elasticloadbalancing:RegisterTargets", f.Calls[0].Action)
		assert.Equal(t, map[string]string{"team": "a"}, f.Calls[0].ResourceTags)
		require.NoError(t, f.add(f.tg, f.instance), "the rule has ended")
	}
}

func TestRegistrationsHaveTheirOwnBucket(t *testing.T) {
	f := setUp()
	f.Latency = 0
	for range 20 {
		require.NoError(t, f.add(f.tg, f.instance))
	}
	assert.Equal(t, "Throttling", codeOf(f.add(f.tg, f.instance)))
	assert.Len(t, f.states(f.tg), 1)
	f.pass(250 * time.Millisecond)
	require.NoError(t, f.add(f.tg, f.instance))
}

func TestOnlyEventualReadsAreStale(t *testing.T) {
	f := setUp()
	f.pass(time.Minute)
	table, item := f.TableFor(settings.Register), store.Item{Key: store.Key{Partition: "p", Sort: "s"}, Instance: f.instance}
	require.NoError(t, table.Transact(ctx, store.Batch{Puts: []store.Item{item}}))
	require.NoError(t, f.add(f.tg, f.instance))
	require.NoError(t, f.Stop(f.instance))
	assert.InDelta(t, 3, f.Calls[0].WriteUnits, 0, "twice for the transaction, and once for the index")

	f.Inject(Rule{Fault: Stale, Calls: "all"})
	assert.Empty(t, f.states(f.tg))
	assert.EqualValues(t, Running, f.filtered("instance-id", f.instance)[0].Instances[0].State.Name)
	assert.Empty(t, must(table.ByInstance(ctx, f.instance)))
	assert.Len(t, must(table.Query(ctx, "p", "")).Items, 1)
	f.pass(f.Staleness)
	assert.Len(t, must(table.ByInstance(ctx, f.instance)), 1)
}

func TestPartialBatches(t *testing.T) {
	f := setUp()
	f.Inject(Rule{Fault: Partial, Calls: "all"})
	items := []store.Item{{Key: store.Key{Partition: "p", Sort: "1"}}, {Key: store.Key{Partition: "p", Sort: "2"}}}
	assert.Equal(t, items[:1], must(f.TableFor(settings.Sweep).Write(ctx, store.Batch{Puts: items})).Puts)
	assert.Equal(t, items[1:], f.Table.Items())

	out := must(f.sdk.SQS.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{QueueUrl: &f.BalancersQueue.URL, Entries: []sqstypes.SendMessageBatchRequestEntry{
		{Id: new("a"), MessageBody: new("{}")}, {Id: new("b"), MessageBody: new("{}"), DelaySeconds: 10},
	}}))
	assert.Len(t, out.Failed, 1)
	assert.Empty(t, f.BalancersQueue.Receive(10, time.Minute, 1), "it is delayed")
}

func TestRedrive(t *testing.T) {
	f := setUp()
	f.InstancesQueue.Send("body")
	for receives := 1; receives <= 2; receives++ {
		assert.Equal(t, receives, f.InstancesQueue.Receive(10, time.Minute, 2)[0].Receives)
		assert.Empty(t, f.InstancesQueue.Receive(10, time.Minute, 2))
		f.pass(time.Minute)
	}
	assert.Empty(t, f.InstancesQueue.Receive(10, time.Minute, 2))
	assert.Equal(t, "body", f.DeadLetters.Messages()[0].Body)
}

func TestExecutionNames(t *testing.T) {
	f := setUp()
	start := func(name, input string) string {
		return codeOf(errOf(f.sdk.States.StartExecution(ctx, &sfn.StartExecutionInput{StateMachineArn: new(StateMachine), Name: &name, Input: &input})))
	}
	assert.Equal(t, "InvalidName", start(f.nlb, "{}"))
	assert.Empty(t, start("run", "{}")+start("run", "{}"))
	assert.Equal(t, "ExecutionAlreadyExists", start("run", "[]"))
	f.executions["run"].Ended = true
	assert.Equal(t, "ExecutionAlreadyExists", start("run", "{}"))
}

func TestTaggingListsTheDeletedForAWhile(t *testing.T) {
	f := setUp()
	require.NoError(t, f.DeleteGroup(f.newGroup("gone", Shape{Protocol: "TCP"})))
	in := &tagging.GetResourcesInput{ResourceTypeFilters: []string{"elasticloadbalancing:targetgroup"}}
	assert.Len(t, must(f.sdk.Tagging.GetResources(ctx, in)).ResourceTagMappingList, 2)
	f.pass(f.TaggingLag)
	assert.Len(t, must(f.sdk.Tagging.GetResources(ctx, in)).ResourceTagMappingList, 1)
}

func TestOnlyTheResolverRemembersAMiss(t *testing.T) {
	f := setUp()
	ask := func(server string) *dns.Msg {
		return must(f.Network(settings.DNSCheck).Exchange(ctx, new(dns.Msg).SetQuestion(f.Balancers()[0].DNSName+".", dns.TypeA), server))
	}
	assert.Empty(t, ask("192.0.2.1:53").Answer)
	assert.Zero(t, f.CachedMisses())
	assert.EqualValues(t, 60, ask("").Ns[0].Header().Ttl)
	f.pass(f.DNSDelay)
	assert.Len(t, ask("192.0.2.1:53").Answer, 2)
	assert.Equal(t, dns.RcodeNameError, ask("").Rcode)
	f.pass(f.NegativeTTL)
	assert.Len(t, ask("").Answer, 2)
	assert.Equal(t, 1, f.CachedMisses())
}

func TestOurOwnCallsComeBackAsEvents(t *testing.T) {
	f := setUp()
	var events []Event
	f.OnEvent = func(e Event) { events = append(events, e) }
	require.NoError(t, f.add(f.tg, f.instance))
	require.Len(t, events, 1)
	assert.True(t, events[0].Own)
	assert.Contains(t, string(events[0].JSON), `"sessionIssuer":{"type":"Role","arn":"`+rolePrefix+roleName(settings.Reconcile))
}

func TestTheTagKeyFilterTakesAnyOfItsKeys(t *testing.T) {
	f := setUp()
	for _, key := range []string{"app", "tier", "other"} {
		must(f.Launch(Instance{State: Running, Tags: map[string]string{key: "x"}}))
	}
	filter := ec2types.Filter{Name: new("tag-key"), Values: []string{"app", "tier"}}
	assert.Len(t, must(f.sdk.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{Filters: []ec2types.Filter{filter}})).Reservations, 2)
}
