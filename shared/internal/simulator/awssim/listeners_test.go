package awssim

import (
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (f fixture) actions(listener string) []types.Action {
	return must(f.sdk.ELB.DescribeListeners(ctx, &elb.DescribeListenersInput{ListenerArns: []string{listener}})).Listeners[0].DefaultActions
}

func (f fixture) setActions(listener string, actions ...types.Action) error {
	return errOf(f.sdk.ELB.ModifyListener(ctx, &elb.ModifyListenerInput{ListenerArn: &listener, DefaultActions: actions}))
}

func TestAnOIDCActionCannotBeSentBackAsItWasRead(t *testing.T) {
	f := setUp()
	s := f.newSite()
	require.NoError(t, f.Authenticate(s.listener, OIDC))
	actions := f.actions(s.listener)
	config := actions[0].AuthenticateOidcConfig
	assert.Nil(t, config.ClientSecret)
	require.ErrorContains(t, f.setActions(s.listener, actions...), "client secret")

	config.UseExistingClientSecret = new(true)
	require.NoError(t, f.setActions(s.listener, actions[1], actions[0]), "Order decides, and not the place in the list")
	assert.Equal(t, []string{OIDC, "forward"}, f.Listeners(s.alb)[0].ActionTypes())
	assert.False(t, f.Listeners(s.alb)[0].AuthenticationAltered())

	config.Scope = nil
	require.NoError(t, f.setActions(s.listener, actions...))
	assert.True(t, f.Listeners(s.alb)[0].AuthenticationAltered())

	require.NoError(t, f.setActions(s.listener, actions[1]))
	assert.Equal(t, []string{"forward"}, f.Listeners(s.alb)[0].ActionTypes())
	require.ErrorContains(t, f.setActions(s.listener, actions...), "no existing client secret")
}

func TestAuthenticationNeedsHTTPSAndAnOrder(t *testing.T) {
	f := setUp()
	s := f.newSite()
	require.NoError(t, f.Authenticate(s.listener, Cognito))
	actions := f.actions(s.listener)
	require.NoError(t, f.setActions(s.listener, actions...))
	require.ErrorContains(t, f.ModifyListener(s.listener, Route{Protocol: "HTTP"}), "only on HTTPS listeners")
	require.ErrorContains(t, f.setActions(s.listener, actions[0]), "last action")
	actions[1].Order = nil
	require.ErrorContains(t, f.setActions(s.listener, actions...), "order")
}

func TestARuleKeepsItsGroupInUseUntilItsListenerGoes(t *testing.T) {
	f := setUp()
	s, group := f.newSite(), f.newGroup("admin", Shape{Protocol: "HTTP"})
	require.NoError(t, f.add(group, f.instance))
	require.NoError(t, f.CreateRule(s.listener, ListenerRule{Priority: 10, Route: Route{Group: group}}))
	assert.Equal(t, "PriorityInUse", codeOf(f.CreateRule(s.listener, ListenerRule{Priority: 10})))
	f.pass(checks)
	assert.Equal(t, []string{Healthy}, f.states(group))
	assert.Equal(t, "ResourceInUse", codeOf(f.DeleteGroup(group)))

	byARN := &elb.DescribeRulesInput{RuleArns: []string{f.Listeners(s.alb)[0].Rules[0].ARN}}
	assert.Equal(t, group, *must(f.sdk.ELB.DescribeRules(ctx, byARN)).Rules[0].Actions[0].TargetGroupArn)
	require.NoError(t, f.DeleteListener(s.listener))
	assert.Equal(t, "RuleNotFound", codeOf(errOf(f.sdk.ELB.DescribeRules(ctx, byARN))))
	assert.Equal(t, []string{Unused}, f.states(group))
}

func TestRulesComeInPagesWithTheDefaultLast(t *testing.T) {
	f := setUp()
	s := f.newSite()
	priorities := func() (all []string) {
		for pages := elb.NewDescribeRulesPaginator(f.sdk.ELB, &elb.DescribeRulesInput{ListenerArn: &s.listener}); pages.HasMorePages(); {
			all = append(all, *must(pages.NextPage(ctx)).Rules[0].Priority)
		}
		return all
	}
	f.PageSize = 1
	f.pass(time.Minute)
	require.NoError(t, f.CreateRule(s.listener, ListenerRule{Priority: 20}))
	require.NoError(t, f.CreateRule(s.listener, ListenerRule{Priority: 3}))
	f.Inject(Rule{Fault: Stale, Calls: "DescribeRules", Count: 1})
	assert.Equal(t, []string{"default"}, priorities())
	assert.Equal(t, []string{"3", "20", "default"}, priorities())
}

func TestTheDefaultCertificateIsListedTwiceIfItIsInTheList(t *testing.T) {
	f := setUp()
	s := f.newSite()
	for _, certificate := range []string{"extra", "extra", "default"} {
		require.NoError(t, f.AddCertificate(s.listener, certificate))
	}
	assert.Equal(t, []types.Certificate{
		{CertificateArn: new("default"), IsDefault: new(true)},
		{CertificateArn: new("extra"), IsDefault: new(false)},
		{CertificateArn: new("default"), IsDefault: new(false)},
	}, must(f.sdk.ELB.DescribeListenerCertificates(ctx, &elb.DescribeListenerCertificatesInput{ListenerArn: &s.listener})).Certificates)
	assert.Equal(t, "CertificateNotFound", codeOf(f.AddCertificate(s.listener, "unknown")))
}

func TestAHiddenAttributeIsAcceptedButNeverShown(t *testing.T) {
	f := setUp()
	f.HiddenAttributes = []string{"preview.enabled"}
	require.NoError(t, f.SetAttributes(f.tg, map[string]string{"preview.enabled": "true"}))
	shown := must(f.sdk.ELB.DescribeTargetGroupAttributes(ctx, &elb.DescribeTargetGroupAttributesInput{TargetGroupArn: &f.tg})).Attributes
	keys := convert(shown, func(a types.TargetGroupAttribute) string { return *a.Key })
	assert.Contains(t, keys, deregistrationDelay)
	assert.NotContains(t, keys, "preview.enabled")
}
