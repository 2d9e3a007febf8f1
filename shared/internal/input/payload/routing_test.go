package payload

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	shopARN      = elb + "loadbalancer/app/shop/50dc6c495c0c9188"
	shopListener = elb + "listener/app/shop/50dc6c495c0c9188/f2f7dc8efc522ab2"
	shopRule     = elb + "listener-rule/app/shop/50dc6c495c0c9188/f2f7dc8efc522ab2/9683b2d02a6cabee"
)

func TestRoutingCallsStandForTheirLoadBalancer(t *testing.T) {
	const (
		ofListener  = `{"listenerArn":"` + shopListener + `",`
		ofRule      = `{"ruleArn":"` + shopRule + `"`
		certificate = `"certificates":[{"certificateArn":"arn:aws:acm:us-east-1:123456789012:certificate/0a1b"}]}`
		route       = `"conditions":[{"field":"path-pattern","pathPatternConfig":{"values":["/api/*"]}}],` +
			`"actions":[{"type":"forward","forwardConfig":{"targetGroups":[{"targetGroupArn":"` + groupARN + `","weight":90}]}}]}`
	)
	for name, params := range map[string]string{
		"CreateRule":                 ofListener + `"priority":10,"tags":[{"key":"team","value":"a"}],` + route,
		"ModifyRule":                 ofRule + `,` + route,
		"DeleteRule":                 ofRule + `}`,
		"SetRulePriorities":          `{"rulePriorities":[` + ofRule + `,"priority":20}]}`,
		"AddListenerCertificates":    ofListener + certificate,
		"RemoveListenerCertificates": ofListener + certificate,
		"ModifyListenerAttributes":   ofListener + `"attributes":[{"key":"routing.http.response.server.enabled","value":"false"}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			call := record(name, params)
			for _, payload := range []string{call, eventOf(eventnames.APICall, call)} {
				got := replayOf(t, payload)[0]
				assert.Equal(t, name, got.Event)
				assert.Equal(t, []model.ResourceEvent{{ARN: shopARN, Verb: model.Edited}}, got.Resources)
			}

			failed := replayOf(t, with(`"errorCode":"AccessDenied"`, call))[0]
			assert.Empty(t, failed.Resources)
			require.Len(t, failed.Skipped, 1)
			assert.Equal(t, api.Ignored, failed.Skipped[0].Reason)
		})
	}
}

func TestOneCallMovesTheRulesOfTwoLoadBalancers(t *testing.T) {
	blog := strings.NewReplacer("/shop/", "/blog/").Replace
	got := replayOf(t, record("SetRulePriorities",
		`{"rulePriorities":[{"ruleArn":"`+shopRule+`","priority":1},{"ruleArn":"`+blog(shopRule)+`","priority":2}]}`))[0]
	assert.Equal(t, []model.ResourceEvent{{ARN: shopARN, Verb: model.Edited}, {ARN: blog(shopARN), Verb: model.Edited}}, got.Resources)
}

func TestARuleCallThatNamesNoRuleIsAnError(t *testing.T) {
	for _, payload := range []string{record("DeleteRule", `{}`), record("SetRulePriorities", `{"rulePriorities":[]}`)} {
		_, err := Parse([]byte(payload), home)
		require.ErrorContains(t, err, "names no load balancer, listener, rule or target group")
	}
}
