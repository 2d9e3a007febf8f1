package cloud

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// The descriptions are those that the SDK documents for InstanceState.
func TestClassicState(t *testing.T) {
	for _, c := range []struct{ state, description, want string }{
		{"InService", "", model.Healthy},
		{"InService", "Instance deregistration currently in progress.", model.Draining},
		{"OutOfService", "Instance registration is still in progress.", model.Initial},
		{"OutOfService", "Instance has not passed the configured HealthyThreshold number of health checks consecutively.", model.Initial},
		{"OutOfService", "Instance has failed at least the UnhealthyThreshold number of health checks consecutively.", model.Unhealthy},
		{"OutOfService", "Instance is in stopped state.", model.Unhealthy},
		{"OutOfService", "Instance is not currently registered with the LoadBalancer.", ""},
		{"Unknown", "A transient error occurred. Please try again later.", model.Unavailable},
	} {
		assert.Equal(t, c.want, classicState(c.state, c.description), c.description)
	}
}

func TestAListenerLeadsWhereItsActionsDo(t *testing.T) {
	forward := func(groups ...string) types.Action {
		action := types.Action{Type: types.ActionTypeEnumForward, ForwardConfig: &types.ForwardActionConfig{}}
		for _, group := range groups {
			action.ForwardConfig.TargetGroups = append(action.ForwardConfig.TargetGroups, types.TargetGroupTuple{TargetGroupArn: &group})
		}
		return action
	}
	redirect := func(protocol, host string) types.Action {
		config := types.RedirectActionConfig{Protocol: &protocol, Port: new("443"), Host: &host, StatusCode: types.RedirectActionStatusCodeEnumHttp301}
		return types.Action{Type: types.ActionTypeEnumRedirect, RedirectConfig: &config}
	}
	route := func(actions ...types.Action) model.Route {
		return toListener(types.Listener{DefaultActions: actions}).Route
	}

	ours, theirs := model.Share{Group: "ours", Weight: 1}, model.Share{Group: "theirs", Weight: 1}
	assert.Equal(t, []model.Share{ours}, route(types.Action{Type: types.ActionTypeEnumAuthenticateOidc}, forward("ours")).Forward)
	assert.Equal(t, []model.Share{ours, theirs}, route(forward("theirs", "ours")).Forward, "a missing weight is not 0")
	assert.Equal(t, model.Route{Redirect: model.Redirect{Port: 443}}, route(redirect("HTTPS", "#{host}")))
	assert.Equal(t, model.Redirect{Port: 443, Host: "elsewhere.example"}, route(redirect("HTTPS", "elsewhere.example")).Redirect)
	assert.Equal(t, model.Route{Undeclarable: true}, route(redirect("HTTP", "#{host}")))
}

func TestEveryRouteReadsBackAsItWasWritten(t *testing.T) {
	all := []model.Condition{
		{Field: model.HostHeader, Values: []string{"*.example.com"}}, {Field: model.HTTPHeader, Header: "x-a", Values: []string{"1", "2"}},
		{Field: model.HTTPRequestMethod, Values: []string{"GET"}}, {Field: model.PathPattern, Values: []string{"/a"}}, model.ParkedConditions[0],
	}
	for _, route := range []model.Route{
		{Forward: model.Shares(model.Share{Group: "a", Weight: 7})},
		{Forward: model.Shares(model.Share{Group: "b", Weight: 9}, model.Share{Group: "a"}), Sticky: true, StickySeconds: 60},
		{Redirect: model.Redirect{Host: "example.com", Path: "/new"}},
		{Response: model.Response{Code: 503, ContentType: "text/plain", Body: "Back soon"}},
	} {
		route.Conditions = all
		assert.Equal(t, route, toRule(types.Rule{Conditions: conditions(all), Actions: actions(nil, route)}).Route)
	}
}

func TestSeveralSelectorsAreAskedForInOneListing(t *testing.T) {
	web, api, db := model.Selector{"app": {"shop"}, "tier": {"web"}, "version": {"1"}}, model.Selector{"app": {"shop"}, "tier": {"api", "jobs"}}, model.Selector{"role": {"db"}}
	assert.Equal(t, []ec2types.Filter{filter("tag:app", "shop"), filter("tag:tier", "web", "api", "jobs")}, filtersFor([]model.Selector{web, api}))
	assert.Equal(t, []ec2types.Filter{filter("tag-key", "app", "role")}, filtersFor([]model.Selector{web, api, db}))
}

func TestAnInstanceKeepsOnlyPrimaryAddressesOfItsFirstCard(t *testing.T) {
	attached := func(card int32) *ec2types.InstanceNetworkInterfaceAttachment {
		return &ec2types.InstanceNetworkInterfaceAttachment{NetworkCardIndex: &card, DeviceIndex: aws.Int32(1)}
	}
	instance := toInstance(&ec2types.Instance{State: &ec2types.InstanceState{}, NetworkInterfaces: []ec2types.InstanceNetworkInterface{
		{Attachment: attached(1), PrivateIpAddress: aws.String("10.0.0.9")},
		{Attachment: attached(0), PrivateIpAddress: aws.String("10.0.0.5"), Ipv6Addresses: []ec2types.InstanceIpv6Address{
			{Ipv6Address: aws.String("2001:DB8:0:0::5"), IsPrimaryIpv6: aws.Bool(true)}, {Ipv6Address: aws.String("2001:db8::6")},
		}},
	}})
	assert.Equal(t, []model.Interface{{Index: 1, IPv4: "10.0.0.5", IPv6: "2001:db8::5"}}, instance.Interfaces)
}

func TestASelectorValueIsNeverAPattern(t *testing.T) {
	assert.Equal(t, `a\*b\?c\\`, literal.Replace(`a*b?c\`))
}
