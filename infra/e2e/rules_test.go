//go:build e2e

package e2e_test

import (
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
)

// This file is what an operator sees of rules, weights and certificates.

func (w *world) issuedCertificate(domain string) string {
	w.t.Helper()
	arn, err := w.RequestCertificate(w.ctx, domain)
	require.NoError(w.t, err)
	require.NoError(w.t, w.IssueCertificate(w.ctx, arn))
	return arn
}

func (w *world) listener(b balancer, port int32) elbtypes.Listener {
	w.t.Helper()
	output, err := w.ELB.DescribeListeners(w.ctx, &elb.DescribeListenersInput{LoadBalancerArn: &b.arn})
	require.NoError(w.t, err)
	listener, found := lo.Find(output.Listeners, func(l elbtypes.Listener) bool { return *l.Port == port })
	require.True(w.t, found, "%s has no listener on port %d", b.name, port)
	return listener
}

func (w *world) rules(listener *string) []elbtypes.Rule {
	w.t.Helper()
	output, err := w.ELB.DescribeRules(w.ctx, &elb.DescribeRulesInput{ListenerArn: listener})
	require.NoError(w.t, err)
	return output.Rules
}

func (w *world) priorities(listener *string) []string {
	w.t.Helper()
	return lo.Map(w.rules(listener), func(rule elbtypes.Rule, _ int) string { return *rule.Priority })
}

// extraCertificates leaves out the default.
func (w *world) extraCertificates(listener *string) (arns []string) {
	w.t.Helper()
	output, err := w.ELB.DescribeListenerCertificates(w.ctx, &elb.DescribeListenerCertificatesInput{ListenerArn: listener})
	require.NoError(w.t, err)
	for _, certificate := range output.Certificates {
		if !aws.ToBool(certificate.IsDefault) {
			arns = append(arns, *certificate.CertificateArn)
		}
	}
	return arns
}

func (w *world) listenerAttributes(listener *string) map[string]string {
	w.t.Helper()
	output, err := w.ELB.DescribeListenerAttributes(w.ctx, &elb.DescribeListenerAttributesInput{ListenerArn: listener})
	require.NoError(w.t, err)
	return lo.SliceToMap(output.Attributes, func(a elbtypes.ListenerAttribute) (string, string) { return *a.Key, *a.Value })
}

// weights maps the ARN of each group in a listener's default action to its weight.
func (w *world) weights(b balancer, port int32) map[string]int32 {
	w.t.Helper()
	weights := map[string]int32{}
	if forward := w.listener(b, port).DefaultActions[0].ForwardConfig; forward != nil {
		for _, group := range forward.TargetGroups {
			weights[*group.TargetGroupArn] = lo.FromPtrOr(group.Weight, 1)
		}
	}
	return weights
}

// percents maps the name of each named group that gets requests to its part of them.
type percents map[string]int32

var namedGroup = regexp.MustCompile(`-([a-z]+)-g[0-9a-f]{9}/`)

// nameOf returns the name that a tag gave a group, or else its ARN.
func nameOf(group string) string {
	if match := namedGroup.FindStringSubmatch(group); match != nil {
		return match[1]
	}
	return group
}

// awaitPercents waits for the shares of the default action on port 443.
func (s *site) awaitPercents(want percents) {
	s.t.Helper()
	eventually(s.world, "shares of "+s.name, want, func() percents {
		weights, got := s.weights(s.balancer, 443), percents{}
		for group, weight := range weights {
			if weight > 0 {
				got[nameOf(group)] = 100 * weight / lo.Sum(lo.Values(weights))
			}
		}
		return got
	})
}
