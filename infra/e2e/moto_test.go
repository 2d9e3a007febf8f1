//go:build e2e

package e2e_test

import (
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/requests"
)

// These test the corrections to moto, on load balancers that elbsync does not look after.

// byHand is a load balancer whose listener on port 443 forwards to a. Each group has the one instance, a on port 1 and b on 2.
type byHand struct {
	*world
	balancer
	arn443         *string
	a, b, instance string
}

func (w *world) buildByHand(name string, kind elbtypes.LoadBalancerTypeEnum, front, back elbtypes.ProtocolEnum) byHand {
	h := byHand{world: w, balancer: w.createBalancer(name, kind, elbtypes.LoadBalancerSchemeEnumInternal, nil), instance: w.launch(1, web)[0]}
	group := func(suffix string, port int32) string {
		output, err := w.ELB.CreateTargetGroup(w.ctx, &elb.CreateTargetGroupInput{Name: new(name + suffix), Protocol: back, Port: &port, VpcId: &w.vpc})
		require.NoError(w.t, err)
		w.register(*output.TargetGroups[0].TargetGroupArn, h.instance)
		return *output.TargetGroups[0].TargetGroupArn
	}
	h.a, h.b = group("-a", 1), group("-b", 2)
	output, err := w.ELB.CreateListener(w.ctx, &elb.CreateListenerInput{
		LoadBalancerArn: &h.arn, Protocol: front, Port: new(int32(443)), DefaultActions: forwardTo(h.a), Certificates: certificates(w.issuedCertificate("example.com")),
	})
	require.NoError(w.t, err)
	h.arn443 = output.Listeners[0].ListenerArn
	return h
}

func certificates(arn string) []elbtypes.Certificate {
	return []elbtypes.Certificate{{CertificateArn: &arn}}
}

func (h byHand) weigh(a, b int32) error {
	return errorOf(h.ELB.ModifyListener(h.ctx, &elb.ModifyListenerInput{ListenerArn: h.arn443, DefaultActions: []elbtypes.Action{{
		Type: elbtypes.ActionTypeEnumForward,
		ForwardConfig: &elbtypes.ForwardActionConfig{
			TargetGroups:                []elbtypes.TargetGroupTuple{{TargetGroupArn: &h.a, Weight: &a}, {TargetGroupArn: &h.b, Weight: &b}},
			TargetGroupStickinessConfig: &elbtypes.TargetGroupStickinessConfig{Enabled: new(false)},
		},
	}}}))
}

func (h byHand) addRule(priority int32, path string, actions []elbtypes.Action) error {
	return errorOf(h.ELB.CreateRule(h.ctx, &elb.CreateRuleInput{
		ListenerArn: h.arn443, Priority: &priority, Actions: actions, Tags: tags{"team": "web"}.forELB(),
		Conditions: []elbtypes.RuleCondition{{Field: new("path-pattern"), PathPatternConfig: &elbtypes.PathPatternConditionConfig{Values: []string{path}}}},
	}))
}

func (h byHand) get(path string) requests.Answer {
	h.t.Helper()
	answer, err := requests.Send(requests.Request{URL: h.URL(h.name, 443) + path})
	require.NoError(h.t, err)
	return answer
}

func TestMotoHasELBsWeightsCertificatesAndAttributes(t *testing.T) {
	w := newWorld(t)
	for _, h := range []byHand{w.buildByHand("alb", alb, "HTTPS", "HTTP"), w.buildByHand("nlb", nlb, "TLS", "TCP")} {
		lone := h.listener(h.balancer, 443).DefaultActions[0]
		assert.Equal(t, &h.a, lone.TargetGroupArn)
		assert.Equal(t, h.name == "nlb", lone.ForwardConfig.TargetGroups[0].Weight == nil)
		assert.Equal(t, inState("unused", 2, h.instance), h.health(h.b))

		assert.ErrorContains(t, h.weigh(0, 0), "ValidationError")
		assert.ErrorContains(t, h.weigh(1000, 1), "ValidationError")
		require.NoError(t, h.weigh(1, 0))
		assert.Equal(t, map[string]int32{h.a: 1, h.b: 0}, h.weights(h.balancer, 443))
		assert.Nil(t, h.listener(h.balancer, 443).DefaultActions[0].TargetGroupArn)
		h.awaitHealth(h.b, healthy(2, h.instance))
		require.NoError(t, h.weigh(0, 1))
		assert.Equal(t, h.instance+":2", h.get("/").Target)

		extra, next := w.issuedCertificate("extra.example.com"), w.issuedCertificate("next.example.com")
		for range 2 {
			h.ok(h.ELB.AddListenerCertificates(h.ctx, &elb.AddListenerCertificatesInput{ListenerArn: h.arn443, Certificates: certificates(extra)}))
		}
		h.ok(h.ELB.ModifyListener(h.ctx, &elb.ModifyListenerInput{
			ListenerArn: h.arn443, Protocol: h.listener(h.balancer, 443).Protocol, Certificates: certificates(next), DefaultActions: forwardTo(h.a),
		}))
		assert.Equal(t, inState("unused", 2, h.instance), h.health(h.b))
		assert.Equal(t, certificates(next), h.listener(h.balancer, 443).Certificates)
		assert.Equal(t, []string{extra}, h.extraCertificates(h.arn443))
		remove := func(arn string) error {
			return errorOf(h.ELB.RemoveListenerCertificates(h.ctx, &elb.RemoveListenerCertificatesInput{ListenerArn: h.arn443, Certificates: certificates(arn)}))
		}
		assert.ErrorContains(t, remove(next), "OperationNotPermitted")
		require.NoError(t, remove(extra))
		assert.Empty(t, h.extraCertificates(h.arn443))

		const idle = "tcp.idle_timeout.seconds"
		err := errorOf(h.ELB.ModifyListenerAttributes(h.ctx, &elb.ModifyListenerAttributesInput{
			ListenerArn: h.arn443, Attributes: []elbtypes.ListenerAttribute{{Key: new(idle), Value: new("600")}},
		}))
		if h.name == "alb" {
			assert.ErrorContains(t, err, "InvalidConfigurationRequest")
		} else {
			require.NoError(t, err)
			assert.Equal(t, map[string]string{idle: "600"}, h.listenerAttributes(h.arn443))
		}
	}
}

func TestMotoHasELBsRules(t *testing.T) {
	h := newWorld(t).buildByHand("alb", alb, "HTTPS", "HTTP")
	require.NoError(t, h.addRule(100, "/*", []elbtypes.Action{{
		Type: elbtypes.ActionTypeEnumRedirect, RedirectConfig: &elbtypes.RedirectActionConfig{Host: new("www.example.com"), StatusCode: "HTTP_301"},
	}}))
	require.NoError(t, h.addRule(20, "/b", forwardTo(h.b)))
	assert.ErrorContains(t, h.addRule(20, "/b", forwardTo(h.b)), "PriorityInUse")
	require.Equal(t, []string{"20", "100", "default"}, h.priorities(h.arn443))
	rules := h.rules(h.arn443)
	assert.Equal(t, []string{"/b"}, rules[0].Conditions[0].Values)
	assert.Equal(t, "/#{path}", *rules[1].Actions[0].RedirectConfig.Path)
	tagged, err := h.ELB.DescribeTags(h.ctx, &elb.DescribeTagsInput{ResourceArns: []string{*rules[0].RuleArn, *rules[2].RuleArn}})
	require.NoError(t, err)
	assert.Equal(t, tags{"team": "web"}.forELB(), tagged.TagDescriptions[0].Tags)

	h.awaitHealth(h.b, healthy(2, h.instance))
	assert.Equal(t, h.instance+":2", h.get("/b").Target)
	h.ok(h.ELB.SetRulePriorities(h.ctx, &elb.SetRulePrioritiesInput{RulePriorities: []elbtypes.RulePriorityPair{
		{RuleArn: rules[0].RuleArn, Priority: new(int32(100))}, {RuleArn: rules[1].RuleArn, Priority: new(int32(20))},
	}}))
	assert.Equal(t, "https://www.example.com:443/b", h.get("/b").MovedTo)
	h.ok(h.ELB.ModifyRule(h.ctx, &elb.ModifyRuleInput{RuleArn: rules[1].RuleArn, Actions: []elbtypes.Action{{
		Type: elbtypes.ActionTypeEnumFixedResponse, FixedResponseConfig: &elbtypes.FixedResponseActionConfig{StatusCode: new("200"), MessageBody: new("Back soon")},
	}}}))
	assert.Equal(t, "Back soon", h.get("/").Target)

	deleteGroup := func() error {
		return errorOf(h.ELB.DeleteTargetGroup(h.ctx, &elb.DeleteTargetGroupInput{TargetGroupArn: &h.b}))
	}
	deleteRule := func(i int) error {
		return errorOf(h.ELB.DeleteRule(h.ctx, &elb.DeleteRuleInput{RuleArn: rules[i].RuleArn}))
	}
	assert.ErrorContains(t, deleteGroup(), "ResourceInUse")
	require.NoError(t, deleteRule(0))
	assert.ErrorContains(t, deleteRule(0), "RuleNotFound")
	assert.ErrorContains(t, deleteRule(2), "OperationNotPermitted")
	require.NoError(t, deleteGroup())
}
