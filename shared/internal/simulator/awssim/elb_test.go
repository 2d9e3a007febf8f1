package awssim

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
)

func TestOneBadTargetFailsTheBatch(t *testing.T) {
	for text, bad := range map[string]Instance{
		"not in a running state":      {State: Pending},
		"not in the target group VPC": {State: Running, VPC: "vpc-other"},
		"} are not supported":         {State: Running, Type: "m1.small"},
	} {
		f := setUp()
		id := must(f.Launch(bad)).ID
		var refused *types.InvalidTargetException
		require.ErrorAs(t, f.add(f.tg, f.instance, id), &refused)
		assert.Contains(t, refused.ErrorMessage(), text)
		assert.Contains(t, refused.ErrorMessage(), id)
		assert.NotContains(t, refused.ErrorMessage(), f.instance)
		assert.Empty(t, f.Targets(f.tg))
	}
}

func TestRefusals(t *testing.T) {
	f := setUp()
	other := must(f.CreateBalancer(Balancer{Name: "other"})).ARN
	listen := func(balancer string, port int32, route Route) error {
		return errOf(f.CreateListener(Listener{Balancer: balancer, Port: port, Route: route}))
	}
	tags := func(arns ...string) error {
		return errOf(f.sdk.ELB.DescribeTags(ctx, &elb.DescribeTagsInput{ResourceArns: arns}))
	}
	v6 := f.newGroup("v6", Shape{Protocol: "TCP", AddressType: "ipv6"})
	f.Quotas.TargetsPerGroup = 0
	for i, c := range []struct {
		code string
		err  error
	}{
		{"ValidationError", f.add(f.tg)},
		{"ValidationError", f.add(f.tg, "i-nonsense")},
		{"ValidationError", f.add(f.tg, "i-0123456789abcdef0")},
		{"InvalidTarget", f.add(v6, f.instance)},
		{"TooManyTargets", f.add(f.tg, f.instance)},
		{"ValidationError", tags()},
		{"ValidationError", tags(f.tg, f.nlb)},
		{"ValidationError", tags(slices.Repeat([]string{f.tg}, 21)...)},
		{"TargetGroupNotFound", tags(f.tg, f.tg+"0")},
		{"TargetGroupNotFound", errOf(f.sdk.ELB.DescribeTargetGroups(ctx, &elb.DescribeTargetGroupsInput{Names: []string{"tg", "missing"}}))},
		{"LoadBalancerNotFound", errOf(f.sdk.Classic.DescribeTags(ctx, &classic.DescribeTagsInput{LoadBalancerNames: []string{"nlb"}}))},
		{"DuplicateTargetGroupName", errOf(f.CreateGroup(Group{Name: "tg", Shape: Shape{Protocol: "TCP", Port: 81}}))},
		{"DuplicateListener", listen(f.nlb, 80, Route{Group: f.newGroup("second", Shape{Protocol: "TCP"})})},
		{"TargetGroupAssociationLimit", listen(other, 80, Route{Group: f.tg})},
		{"IncompatibleProtocols", listen(f.nlb, 53, Route{Protocol: "UDP", Group: f.tg})},
		{"CertificateNotFound", listen(f.nlb, 443, Route{Protocol: "TLS", Certificate: "arn:none", Group: f.tg})},
		{"InvalidConfigurationRequest", listen(f.nlb, 6, Route{Group: v6})},
		{"InvalidConfigurationRequest", f.SetHealthCheck(f.tg, HealthCheck{Path: "/"})},
		{"ValidationError", f.SetHealthCheck(f.tg, HealthCheck{Interval: 5})},
		{"InvalidConfigurationRequest", f.SetAttributes(f.tg, map[string]string{"stickiness.type": "lb_cookie"})},
		{"InvalidConfigurationRequest", f.SetAttributes(f.tg, map[string]string{"slow_start.duration_seconds": "30"})},
		{"ValidationError", f.Tag(f.tg, map[string]string{"ports": "1,2"})},
		{"ResourceInUse", f.DeleteGroup(f.tg)},
	} {
		assert.Equal(t, c.code, codeOf(c.err), "case %d: %v", i, c.err)
	}
}

func TestRepeatedCreateMayReturnAStrangersGroup(t *testing.T) {
	f := setUp()
	repeat := &elb.CreateTargetGroupInput{
		Name: new("tg"), Protocol: "TCP", Port: new(int32(80)), VpcId: new(DefaultVPC),
		Tags: []types.Tag{{Key: new(api.TagOwner), Value: &f.nlb}},
	}
	assert.Equal(t, "DuplicateTargetGroupName", codeOf(errOf(f.sdk.ELB.CreateTargetGroup(ctx, repeat))))
	assert.Equal(t, f.tg, f.newGroup("tg", Shape{Protocol: "TCP"}), "the same tags")

	f.RepeatIgnoresTags = true
	out := must(f.sdk.ELB.CreateTargetGroup(ctx, repeat))
	assert.Equal(t, f.tg, *out.TargetGroups[0].TargetGroupArn)
	assert.Equal(t, map[string]string{"team": "a"}, f.Groups()[0].Tags)
}

func TestGroupIsInUseBrieflyAfterItsListener(t *testing.T) {
	f := setUp()
	remove := func() error {
		return errOf(f.sdk.ELB.DeleteTargetGroup(ctx, &elb.DeleteTargetGroupInput{TargetGroupArn: &f.tg}))
	}
	require.NoError(t, f.DeleteBalancer(f.nlb))
	assert.Equal(t, "ResourceInUse", codeOf(remove()))
	f.pass(f.InUseLag)
	require.NoError(t, remove())
	require.NoError(t, remove())
	assert.Empty(t, f.Groups())
}

func TestHealthOverTime(t *testing.T) {
	f := setUp()
	deaf := must(f.Launch(Instance{State: Running, Serves: []int32{81}})).ID
	far := must(f.Launch(Instance{State: Running, Zone: Region + "f"})).ID
	require.NoError(t, f.add(f.tg, f.instance, deaf, far))
	assert.Equal(t, []string{Initial, Initial, Unused}, f.states(f.tg))
	f.pass(time.Minute)
	require.NoError(t, f.SetHealthCheck(f.tg, HealthCheck{Interval: 300}))
	assert.Equal(t, []string{Healthy, Unhealthy, Unused}, f.states(f.tg))

	require.NoError(t, f.Stop(f.instance))
	require.NoError(t, f.Deregister(f.tg, TargetID{ID: deaf}))
	require.NoError(t, f.Terminate(far))
	f.pass(time.Minute)
	assert.Equal(t, []string{Unused, Draining}, f.states(f.tg))
	f.pass(4 * time.Minute)
	assert.Equal(t, []string{Unused}, f.states(f.tg))
}

func TestDeregisteringNeedsThePort(t *testing.T) {
	f := setUp()
	require.NoError(t, f.Register(f.tg, TargetID{f.instance, 8080}))
	require.NoError(t, f.Deregister(f.tg, TargetID{ID: f.instance}))
	assert.Equal(t, []string{Initial}, f.states(f.tg))
}

func TestAddressFollowsWhoeverHoldsIt(t *testing.T) {
	f := setUp()
	group := f.newGroup("ip", Shape{Protocol: "TCP", TargetType: "ip"})
	require.NoError(t, f.ModifyListener(f.forwarder, Route{Group: group}))
	require.NoError(t, f.add(group, f.Instances()[0].Interfaces[0].IPv4))
	require.NoError(t, f.Terminate(f.instance))
	f.pass(2 * time.Hour)
	assert.Empty(t, f.Instances())
	assert.Equal(t, []string{Unhealthy}, f.states(group))

	heir := must(f.Launch(Instance{State: Running}))
	assert.Equal(t, []string{Healthy}, f.states(group))
	assert.Equal(t, heir.ID, f.Targets(group)[0].Instance)
}

func TestLateVisibilityAndPaging(t *testing.T) {
	f := setUp()
	f.ELBLag, f.PageSize = time.Second, 1
	group := f.newGroup("new", Shape{Protocol: "TCP"})
	assert.Equal(t, "TargetGroupNotFound", codeOf(f.add(group, f.instance)))
	f.pass(time.Second)
	first := must(f.sdk.ELB.DescribeTargetGroups(ctx, &elb.DescribeTargetGroupsInput{}))
	second := must(f.sdk.ELB.DescribeTargetGroups(ctx, &elb.DescribeTargetGroupsInput{Marker: first.NextMarker}))
	assert.Len(t, first.TargetGroups, 1)
	assert.Equal(t, group, *second.TargetGroups[0].TargetGroupArn)
	assert.Nil(t, second.NextMarker)
}

func TestDefaultsAreFilledIn(t *testing.T) {
	f := setUp()
	f.Certificates = []string{"arn:cert"}
	require.NoError(t, f.ModifyListener(f.forwarder, Route{Protocol: "TLS", Certificate: "arn:cert"}))
	l := must(f.sdk.ELB.DescribeListeners(ctx, &elb.DescribeListenersInput{LoadBalancerArn: &f.nlb})).Listeners[0]
	assert.Equal(t, "ELBSecurityPolicy-2016-08", aws.ToString(l.SslPolicy))
	assert.Equal(t, f.tg, *l.DefaultActions[0].ForwardConfig.TargetGroups[0].TargetGroupArn)

	require.NoError(t, f.SetHealthCheck(f.tg, HealthCheck{Protocol: "HTTP"}))
	assert.Equal(t, HealthCheck{"HTTP", "traffic-port", "/", "200-399", 30, 10, 5, 2}, f.Groups()[0].Health)
	assert.Equal(t, "true", f.Groups()[0].Attributes["preserve_client_ip.enabled"])
}

func TestClassicMembership(t *testing.T) {
	f := setUp()
	arn := must(f.CreateBalancer(Balancer{Name: "old", Kind: api.KindClassic})).ARN
	assert.Equal(t, "InvalidInstance", codeOf(f.Register(arn, TargetID{ID: must(f.Launch(Instance{})).ID})))
	require.NoError(t, f.Register(arn, TargetID{ID: f.instance}))
	f.pass(time.Minute)
	out := must(f.sdk.Classic.DescribeInstanceHealth(ctx, &classic.DescribeInstanceHealthInput{LoadBalancerName: new("old")}))
	require.Len(t, out.InstanceStates, 1)
	assert.Equal(t, "InService", *out.InstanceStates[0].State)
}
