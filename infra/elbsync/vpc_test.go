package elbsync

import (
	"strings"
	"testing"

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
