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
	redirect := func(host string) types.Action {
		return types.Action{RedirectConfig: &types.RedirectActionConfig{Protocol: aws.String("HTTPS"), Port: aws.String("443"), Host: &host}}
	}
	listener := func(actions ...types.Action) model.LiveListener {
		return toListener(types.Listener{DefaultActions: actions})
	}

	assert.True(t, listener(types.Action{Type: types.ActionTypeEnumAuthenticateOidc}, forward("ours")).LeadsTo(0, "ours"))
	assert.False(t, listener(forward("ours", "theirs")).LeadsTo(0, "ours"))
	assert.True(t, listener(redirect("#{host}")).LeadsTo(443, ""))
	assert.False(t, listener(redirect("elsewhere.example")).LeadsTo(443, ""))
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
