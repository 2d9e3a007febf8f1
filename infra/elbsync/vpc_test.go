package elbsync

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// An update that leaves a VPC changes the role first, so it is the new role that must clean up.
func TestLambdaCanDeleteItsInterfacesAfterLeavingAVPC(t *testing.T) {
	eni := testARN("ec2", "network-interface/eni-1")
	for _, configuration := range []string{"default", "observe"} {
		for _, name := range functionNames {
			role := policyOf(t, synthesized(t, configuration), name)
			fromCode := map[string][]string{"lambda:SourceFunctionArn": {testARN("lambda", "function:elbsync-"+string(name))}}
			for action, needed := range map[string]bool{
				"ec2:DeleteNetworkInterface": true, "ec2:DescribeNetworkInterfaces": true,
				"ec2:CreateNetworkInterface": false, "ec2:AssignPrivateIpAddresses": false, "ec2:UnassignPrivateIpAddresses": false,
			} {
				assert.Equal(t, needed, role.allows(t, request{action, eni, nil}), "%s: %s by Lambda", name, action)
				assert.False(t, role.allows(t, request{action, eni, fromCode}), "%s: %s by its code", name, action)
			}
		}
	}
}

func TestNoFunctionInAVPCGoesIdle(t *testing.T) {
	type permission struct{ Action, FunctionName, Principal, SourceArn string }
	for _, name := range []settings.Function{settings.Register, settings.Reconcile, settings.DNSCheck} {
		id, function := title(name)+"KeepAlive", testARN("lambda", "function:elbsync-"+string(name))
		assert.NotContains(t, synthesized(t, "default").Resources, id)

		tpl := synthesized(t, "vpc")
		rule := properties[ruleProperties](t, tpl, id)
		assert.Equal(t, "ENABLED", rule.State)
		assert.Equal(t, "rate(1 day)", rule.ScheduleExpression)
		require.Len(t, rule.Targets, 1)
		assert.Equal(t, function, rule.Targets[0].Arn)
		assert.Equal(t, api.KeepAlive, rule.Targets[0].Input)
		assert.Equal(t,
			permission{"lambda:InvokeFunction", function, "events.amazonaws.com", testARN("events", "rule/elbsync-"+strings.ToLower(id))},
			properties[permission](t, tpl, title(name)+"FunctionKeepAlive"))
	}
}

func TestVPC(t *testing.T) {
	own, given := synthesized(t, "vpc"), synthesized(t, "custom")
	for _, name := range functionNames {
		group := title(name) + "SecurityGroup"
		assert.NotContains(t, given.Resources, group)
		assert.JSONEq(t, `{"VpcId": "vpc-0123456789abcdef0", "GroupDescription": "An elbsync function: outbound only"}`,
			string(own.Resources[group].Properties))
		placed := functionOf(t, own, name).VpcConfig
		assert.Equal(t, []string{"subnet-0123456789abcdef0", "subnet-0123abcd"}, placed.SubnetIDs)
		assert.Equal(t, []string{"elbsync-" + strings.ToLower(group)}, placed.SecurityGroupIDs)
		assert.Equal(t, []string{"sg-0123456789abcdef0", "sg-0123abcd"}, functionOf(t, given, name).VpcConfig.SecurityGroupIDs)
		assert.Contains(t, own.Resources[group].DependsOn, title(name)+"Role", "the role must outlive the group")

		byLambda := request{action: "ec2:DeleteNetworkInterface", resource: testARN("ec2", "network-interface/eni-1")}
		byCode := byLambda
		byCode.context = map[string][]string{"lambda:SourceFunctionArn": {testARN("lambda", "function:elbsync-"+string(name))}}
		assert.True(t, policyOf(t, own, name).allows(t, byLambda))
		assert.False(t, policyOf(t, own, name).allows(t, byCode))
	}
}

func TestAutoScalingCanBeSwitchedOnInAVPC(t *testing.T) {
	c, err := readContext(lo.Assign(configurations["vpc"], map[string]any{"elbsync:auto-scaling": "on"}))
	require.NoError(t, err)
	assert.True(t, c.settings.AutoScaling)
}
