package model

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseARN(t *testing.T) {
	const prefix = "arn:aws-us-gov:elasticloadbalancing:us-gov-west-1:123456789012:"
	home := Home{Partition: "aws-us-gov", Region: "us-gov-west-1", Account: "123456789012"}
	listener := ARN{Home: home, Type: ListenerARN, Name: "web", Balancer: prefix + "loadbalancer/app/web/1a"}
	for arn, want := range map[string]ARN{
		prefix + "loadbalancer/net/api/1a":        {Home: home, Type: BalancerARN, Name: "api"},
		home.Classic("old"):                       {Home: home, Type: ClassicARN, Name: "old"},
		prefix + "targetgroup/pool/2b":            {Home: home, Type: GroupARN, Name: "pool"},
		prefix + "listener/app/web/1a/3c":         listener,
		prefix + "listener-rule/app/web/1a/3c/4d": listener,
		prefix + "truststore/roots/5e":            {},
		prefix + "loadbalancer/":                  {},
		"arn:aws:ec2:us-east-1:1:loadbalancer/x":  {},
		"api":                                     {},
	} {
		assert.Equal(t, want, ParseARN(arn), arn)
	}
}

var (
	balancer = Resource{
		ARN: "arn:aws:elasticloadbalancing:us-east-1:123456789012:" +
			"loadbalancer/net/control-plane--internal/50dc6c495c0c9188",
		Name: "control-plane--internal",
	}
	plainGroup = Group{ID: "443", Shape: Shape{Protocol: "TCP", TargetType: TargetInstance, AddressType: IPv4}}
)

// Groups that exist are found by these names, so the values must never change.
func TestNamesAreFixed(t *testing.T) {
	assert.Equal(t, "control-plane-443-97ba13d592", GroupName(balancer, plainGroup))
	assert.Equal(t, "control-web-g3a5425554", GroupName(balancer, Group{ID: "web", Shape: plainGroup.Shape}))
	assert.Equal(t, "control-plane--internal-884c23724b68140a-1", ExecutionName(balancer, 1))
}

func TestGroupNameFollowsOnlyWhatAWSCannotChange(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(g *Group)
		same   bool
	}{
		{"a new target port keeps the name", func(g *Group) { g.Members.Ports = []int32{8443} }, true},
		{"a new health check keeps it", func(g *Group) { g.Health.Path = "/ok" }, true},
		{"a new protocol changes it", func(g *Group) { g.Shape.Protocol = "UDP" }, false},
		{"a new protocol version changes it", func(g *Group) { g.Shape.ProtocolVersion = "GRPC" }, false},
		{"a new target type changes it", func(g *Group) { g.Shape.TargetType = TargetIP }, false},
		{"a new address type changes it", func(g *Group) { g.Shape.AddressType = IPv6 }, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			group := plainGroup
			c.change(&group)
			assert.Equal(t, c.same, GroupName(balancer, group) == GroupName(balancer, plainGroup))
		})
	}
}

func TestTheLongestGroupNameFitsAndLeadsBack(t *testing.T) {
	name := strings.Repeat("x", 32)
	longest := GroupName(Resource{Name: name}, Group{ID: "65535"})
	assert.Len(t, longest, 32)
	assert.Equal(t, GroupID("65535"), GroupIDOf(longest, name))
	assert.True(t, NamedAfter(longest, name))
	assert.False(t, NamedAfter(longest, "x"))

	assert.Empty(t, GroupIDOf("web-443", "web"))
	assert.False(t, NamedAfter("web-443", "web"))
}

func TestTheNameOfANamedGroupFitsAndLeadsBack(t *testing.T) {
	for balancer, id := range map[string]GroupID{"shop": "web", "my-shop-eu": "a-1-b", strings.Repeat("x", 32): "abcdefghijkl"} {
		name := GroupName(Resource{ARN: "arn", Name: balancer}, Group{ID: id})
		assert.LessOrEqual(t, len(name), 32)
		assert.Regexp(t, "^"+strings.TrimRight(balancer[:min(len(balancer), 8)], "-")+"-"+string(id)+"-g[0-9a-f]{9}$", name)
		assert.Equal(t, id, GroupIDOf(name, balancer))
		assert.False(t, NamedAfter(name, "other"))
	}
}
