package awssim

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func when(field string, values ...string) []Condition {
	return []Condition{{Field: field, Values: values}}
}

func weights(first string, firstWeight int32, second string, secondWeight int32) Route {
	return Route{Weighted: []WeightedGroup{{first, firstWeight}, {second, secondWeight}}}
}

func (s site) ruleInput(priority int32) *elb.CreateRuleInput {
	return &elb.CreateRuleInput{
		ListenerArn: &s.listener, Priority: &priority, Tags: []types.Tag{{Key: new("owner"), Value: new("us")}},
		Conditions: []types.RuleCondition{{Field: new(PathField), PathPatternConfig: &types.PathPatternConditionConfig{Values: []string{"/api", "/api/*"}}}},
		Actions:    []types.Action{{Type: "forward", TargetGroupArn: &s.group}},
	}
}

func TestARuleFromCreationToDeletion(t *testing.T) {
	f := setUp()
	s, canary := f.newSite(), f.newGroup("canary", Shape{Protocol: "HTTP"})
	require.NoError(t, f.Tag(s.listener, map[string]string{"owner": "listener"}))
	lastCall := func() *Call { return f.Calls[len(f.Calls)-1] }
	created := must(f.sdk.ELB.CreateRule(ctx, s.ruleInput(10))).Rules[0]
	assert.Equal(t, []string{s.listener, "listener", "us"}, []string{lastCall().Resource, lastCall().ResourceTags["owner"], lastCall().RequestTags["owner"]})
	assert.Equal(t, "PriorityInUse", codeOf(errOf(f.sdk.ELB.CreateRule(ctx, s.ruleInput(10)))))
	assert.Equal(t, []string{"/api", "/api/*"}, created.Conditions[0].Values)
	assert.Equal(t, "ValidationError", codeOf(errOf(f.sdk.ELB.ModifyRule(ctx, &elb.ModifyRuleInput{RuleArn: created.RuleArn, Conditions: created.Conditions}))),
		"a path cannot be sent back as it was read")

	changed := must(f.sdk.ELB.ModifyRule(ctx, &elb.ModifyRuleInput{RuleArn: created.RuleArn, Actions: []types.Action{{
		Type: "forward", ForwardConfig: &types.ForwardActionConfig{TargetGroups: []types.TargetGroupTuple{{TargetGroupArn: &s.group}, {TargetGroupArn: &canary, Weight: new(int32(0))}}},
	}}})).Rules[0]
	assert.Equal(t, "us", lastCall().ResourceTags["owner"])
	assert.Equal(t, created.Conditions, changed.Conditions)
	assert.Nil(t, changed.Actions[0].TargetGroupArn)
	assert.Equal(t, weights(s.group, 1, canary, 0), f.Listeners(s.alb)[0].Rules[0].Route)
	assert.Equal(t, "ResourceInUse", codeOf(f.DeleteGroup(canary)))

	byDefault := must(f.sdk.ELB.DescribeRules(ctx, &elb.DescribeRulesInput{ListenerArn: &s.listener})).Rules[1].RuleArn
	assert.Equal(t, "OperationNotPermitted", codeOf(errOf(f.sdk.ELB.DeleteRule(ctx, &elb.DeleteRuleInput{RuleArn: byDefault}))))
	must(f.sdk.ELB.DeleteRule(ctx, &elb.DeleteRuleInput{RuleArn: created.RuleArn}))
	assert.Equal(t, "RuleNotFound", codeOf(errOf(f.sdk.ELB.DeleteRule(ctx, &elb.DeleteRuleInput{RuleArn: created.RuleArn}))))
	assert.NoError(t, f.DeleteGroup(canary))
}

func TestANewRuleAndItsTagsLag(t *testing.T) {
	f := setUp()
	s := f.newSite()
	f.pass(time.Minute)
	f.ELBLag, f.NewTagLag = 2*time.Second, 4*time.Second
	in := &elb.DescribeTagsInput{ResourceArns: []string{*must(f.sdk.ELB.CreateRule(ctx, s.ruleInput(10))).Rules[0].RuleArn}}
	assert.Equal(t, "RuleNotFound", codeOf(errOf(f.sdk.ELB.DescribeTags(ctx, in))))
	f.pass(2 * time.Second)
	assert.Empty(t, must(f.sdk.ELB.DescribeTags(ctx, in)).TagDescriptions[0].Tags)
	f.pass(2 * time.Second)
	assert.Len(t, must(f.sdk.ELB.DescribeTags(ctx, in)).TagDescriptions[0].Tags, 1)
	require.NoError(t, f.Tag(in.ResourceArns[0], nil, "owner"))
	assert.Empty(t, must(f.sdk.ELB.DescribeTags(ctx, in)).TagDescriptions[0].Tags)
}

func TestRoutingRefusals(t *testing.T) {
	f := setUp()
	s, other := f.newSite(), f.newGroup("other", Shape{Protocol: "HTTP"})
	tcp, tls, ip := f.newGroup("tcp", Shape{Protocol: "TCP"}), f.newGroup("tls", Shape{Protocol: "TLS"}), f.newGroup("ip", Shape{Protocol: "TCP", TargetType: "ip"})
	rule := func(conditions ...[]Condition) error {
		var all []Condition
		for _, c := range conditions {
			all = append(all, c...)
		}
		return f.CreateRule(s.listener, ListenerRule{Priority: int32(len(f.Listeners(s.alb)[0].Rules) + 1), Conditions: all})
	}
	sticky := func(r Route, protocol string, seconds int32) Route {
		r.Sticky, r.StickySeconds, r.Protocol = true, seconds, protocol
		return r
	}
	secured := func(r Route) Route {
		r.Protocol, r.Certificate = "TLS", "default"
		return r
	}
	redirect := func(to Redirect) error {
		to.Status = "HTTP_301"
		return f.ModifyListener(s.listener, Route{Redirect: to})
	}
	mixed := func(refuses bool) error {
		f.NLBRefusesMixedTargets = refuses
		return f.ModifyListener(f.forwarder, weights(f.tg, 1, ip, 0))
	}
	cookies := map[string]string{"stickiness.enabled": "true"}
	const action = "InvalidLoadBalancerAction"
	for i, c := range []struct {
		code string
		err  error
	}{
		{"", rule(when(PathField, "/a", "/b", "/c", "/d", "/*/*/*/*/*/?"))},
		{validation, rule(when(PathField, "/a", "/b", "/c"), when(MethodField, "GET", "PUT", "POST"))},
		{validation, rule(when(PathField, "/*/*/*/*/*/*/*"))},
		{validation, rule(when(PathField, "/a"), when(PathField, "/b"))},
		{validation, rule(when(HostField, "localhost"))},
		{validation, rule(when(HostField, "example.com:80"))},
		{validation, rule(when(MethodField, "get"))},
		{validation, rule(when(SourceField, "10.0.0.1"))},
		{validation, rule(when(HeaderField, "no name"))},
		{action, redirect(Redirect{})},
		{action, redirect(Redirect{Protocol: "HTTP", Port: "80"})},
		{"", redirect(Redirect{Host: "www.example.com"})},
		{validation, f.ModifyListener(s.listener, Route{FixedResponse: "503", ResponseType: "image/png"})},
		{validation, f.ModifyListener(s.listener, Route{FixedResponse: "503", ResponseBody: strings.Repeat("x", 1025)})},
		{validation, f.ModifyListener(s.listener, weights(s.group, 0, other, 0))},
		{validation, f.ModifyListener(s.listener, weights(s.group, 1, s.group, 1))},
		{"", f.ModifyListener(s.listener, weights(s.group, 1, other, 0))},
		{configuration, f.SetAttributes(other, cookies)},
		{validation, f.ModifyListener(s.listener, sticky(weights(s.group, 1, other, 0), "", 0))},
		{"", f.ModifyListener(s.listener, sticky(weights(s.group, 1, other, 0), "", 60))},
		{"", f.SetAttributes(other, cookies)},
		{configuration, f.ModifyListener(s.listener, weights(s.group, 1, other, 0))},
		{"", mixed(false)},
		{configuration, mixed(true)},
		{validation, f.ModifyListener(f.forwarder, sticky(weights(f.tg, 1, tcp, 1), "", 60))},
		{configuration, f.ModifyListener(f.forwarder, secured(sticky(weights(f.tg, 1, tcp, 1), "", 0)))},
		{"IncompatibleProtocols", f.ModifyListener(f.forwarder, secured(weights(f.tg, 1, tls, 1)))},
		{"OperationNotPermitted", f.CreateRule(f.forwarder, ListenerRule{Priority: 1})},
		{configuration, f.SetListenerAttributes(s.listener, map[string]string{idleTimeout: "60"})},
		{validation, f.SetListenerAttributes(f.forwarder, map[string]string{serverHeader: "false"})},
		{validation, f.SetListenerAttributes(f.forwarder, map[string]string{idleTimeout: "59"})},
	} {
		assert.Equal(t, c.code, codeOf(c.err), "case %d: %v", i, c.err)
	}
}

func TestQuotasSpanTheListeners(t *testing.T) {
	f := setUp()
	s := f.newSite()
	f.Quotas.Rules, f.Quotas.Certificates, f.Quotas.GroupsPerBalancer = 1, 1, 1
	second := must(f.CreateListener(Listener{Balancer: s.alb, Port: 8443, Route: Route{Protocol: "HTTPS", Certificate: "default", Group: s.group}})).ARN
	require.NoError(t, f.CreateRule(s.listener, ListenerRule{Priority: 1}))
	require.NoError(t, f.AddCertificate(s.listener, "extra"))
	assert.Equal(t, "TooManyRules", codeOf(f.CreateRule(second, ListenerRule{Priority: 1})))
	assert.Equal(t, "TooManyCertificates", codeOf(f.AddCertificate(second, "extra")))
	assert.Equal(t, "TooManyUniqueTargetGroupsPerLoadBalancer", codeOf(f.ModifyListener(second, Route{Group: f.newGroup("other", Shape{Protocol: "HTTP"})})))
}

func TestPrioritiesMoveAllOrNoneWithOneEvent(t *testing.T) {
	f := setUp()
	s := f.newSite()
	for _, priority := range []int32{1, 2, 3} {
		require.NoError(t, f.CreateRule(s.listener, ListenerRule{Priority: priority}))
	}
	before := f.Listeners(s.alb)[0].Rules
	var events []Event
	f.OnEvent = func(e Event) { events = append(events, e) }
	assert.Equal(t, "PriorityInUse", codeOf(f.SetRulePriorities(s.listener, map[int32]int32{1: 9, 2: 3})))
	assert.Equal(t, before, f.Listeners(s.alb)[0].Rules)
	require.NoError(t, f.SetRulePriorities(s.listener, map[int32]int32{1: 2, 2: 1}))
	assert.Equal(t, before[1].ARN, f.Listeners(s.alb)[0].Rules[0].ARN)
	f.pass(time.Second)
	require.Len(t, events, 1)
	var detail struct{ RequestParameters json.RawMessage }
	require.NoError(t, json.Unmarshal(events[0].Detail, &detail))
	assert.JSONEq(t, fmt.Sprintf(`{"rulePriorities": [{"ruleArn": %q, "priority": 2}, {"ruleArn": %q, "priority": 1}]}`, before[0].ARN, before[1].ARN), string(detail.RequestParameters))
}

func TestActionsAreReadBackInAWSsForms(t *testing.T) {
	f := setUp()
	s := f.newSite()
	assert.Nil(t, f.actions(f.forwarder)[0].ForwardConfig.TargetGroups[0].Weight, "an NLB's lone group has no weight")
	require.NoError(t, f.setActions(s.listener, types.Action{Type: "redirect", RedirectConfig: &types.RedirectActionConfig{Path: new("/new"), StatusCode: "HTTP_301"}}))
	to := f.actions(s.listener)[0].RedirectConfig
	assert.Equal(t, []string{"#{protocol}", "#{host}", "#{port}", "/new", "#{query}"}, []string{*to.Protocol, *to.Host, *to.Port, *to.Path, *to.Query})
	page := &types.FixedResponseActionConfig{StatusCode: new("503"), MessageBody: new("Back soon"), ContentType: new("text/html")}
	require.NoError(t, f.setActions(s.listener, types.Action{Type: "fixed-response", FixedResponseConfig: page}))
	assert.Equal(t, page, f.actions(s.listener)[0].FixedResponseConfig)
	assert.Equal(t, "ValidationError", codeOf(f.setActions(s.listener, types.Action{Type: "forward", TargetGroupArn: &s.group, ForwardConfig: &types.ForwardActionConfig{
		TargetGroupStickinessConfig: &types.TargetGroupStickinessConfig{Enabled: new(false), DurationSeconds: new(int32(0))},
	}})))
}

func TestCertificatesAndAttributesThroughTheSDK(t *testing.T) {
	f := setUp()
	s := f.newSite()
	both := []types.Certificate{{CertificateArn: new("extra")}, {CertificateArn: new("default")}}
	assert.Equal(t, "TooManyCertificates", codeOf(errOf(f.sdk.ELB.AddListenerCertificates(ctx, &elb.AddListenerCertificatesInput{ListenerArn: &s.listener, Certificates: both}))))
	must(f.sdk.ELB.AddListenerCertificates(ctx, &elb.AddListenerCertificatesInput{ListenerArn: &s.listener, Certificates: both[:1]}))
	assert.Equal(t, []string{"extra"}, f.Listeners(s.alb)[0].ExtraCertificates)
	must(f.sdk.ELB.RemoveListenerCertificates(ctx, &elb.RemoveListenerCertificatesInput{ListenerArn: &s.listener, Certificates: both[:1]}))
	assert.Empty(t, f.Listeners(s.alb)[0].ExtraCertificates)

	shown := func() []types.ListenerAttribute {
		return must(f.sdk.ELB.DescribeListenerAttributes(ctx, &elb.DescribeListenerAttributesInput{ListenerArn: &f.forwarder})).Attributes
	}
	assert.Equal(t, "350", *shown()[0].Value)
	longer := []types.ListenerAttribute{{Key: new(idleTimeout), Value: new("600")}}
	must(f.sdk.ELB.ModifyListenerAttributes(ctx, &elb.ModifyListenerAttributesInput{ListenerArn: &f.forwarder, Attributes: longer}))
	assert.Equal(t, longer, shown())
}
