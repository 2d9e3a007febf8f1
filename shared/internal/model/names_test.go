package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParse(t *testing.T) {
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
