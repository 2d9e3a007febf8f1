package elbsync

import (
	"bytes"
	"encoding/csv"
	"path/filepath"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// addNag adds the AwsSolutions pack. A suppression names its finding, so a new wildcard still fails.
func addNag(stack awscdk.Stack) {
	awscdk.Aspects_Of(stack).Add(cdknag.NewAwsSolutionsChecks(nil), nil)
	nodes := lo.KeyBy(*stack.Node().FindAll(constructs.ConstructOrder_PREORDER), func(c constructs.IConstruct) string { return *c.Node().Path() })
	suppress := func(path, rule, reason string, findings ...any) {
		suppression := cdknag.NagPackSuppression{Id: new("AwsSolutions-" + rule), Reason: &reason}
		if findings != nil {
			suppression.AppliesTo = &findings
		}
		// Only a stack with add-ons has their policies.
		if node, found := nodes["Elbsync/Default/"+path]; found {
			cdknag.NagSuppressions_AddResourceSuppressions(node, &[]*cdknag.NagPackSuppression{&suppression}, nil)
		}
	}
	for _, name := range functionNames {
		suppress(title(name)+"/Role", "IAM5",
			"Describe calls, GetResources and Lambda's network interfaces take no resource but *.", "Resource::*")
	}
	const elbARN = "Resource::arn:<AWS::Partition>:elasticloadbalancing:<AWS::Region>:<AWS::AccountId>:"
	const byTag = "Users choose these resources after deployment, so a condition on tags narrows each statement."
	suppress("Register/Role", "IAM5", byTag, elbARN+"targetgroup/*", elbARN+"loadbalancer/*")
	suppress("Reconcile/Role", "IAM5", byTag, elbARN+"targetgroup/*", elbARN+"loadbalancer/*",
		elbARN+"loadbalancer/app/*", elbARN+"loadbalancer/net/*", elbARN+"listener/*", elbARN+"listener/app/*", elbARN+"listener-rule/app/*")
	suppress("Reconcile/Role", "IAM5", "AddTags is allowed only as part of creating a group, a listener or a rule.", elbARN+"*")
	suppress("Reconcile/Role", "IAM5", "The path holds only ELB's own service-linked role.",
		"Resource::arn:<AWS::Partition>:iam::<AWS::AccountId>:role/aws-service-role/elasticloadbalancing.amazonaws.com/*")
	suppress("Reconcile/Role", "IAM5", "Users choose a listener's user pool after deployment, and it has no tag of ours.",
		"Resource::arn:<AWS::Partition>:cognito-idp:<AWS::Region>:<AWS::AccountId>:userpool/*")
	for _, role := range []string{"Register/Role", "Reconcile/Role"} {
		suppress(role, "IAM5", "Users add hooks to groups after deployment, and IAM has no key for a hook's name.",
			"Resource::arn:<AWS::Partition>:autoscaling:<AWS::Region>:<AWS::AccountId>:autoScalingGroup:*")
	}
	suppress("Reconcile/AddOns", "IAM5", "Tags name web ACLs after deployment, Shield chooses a protection's id, and some of their actions take only *.",
		"Resource::*", elbARN+"loadbalancer/app/*",
		"Resource::arn:<AWS::Partition>:wafv2:<AWS::Region>:<AWS::AccountId>:regional/webacl/*", "Resource::arn:<AWS::Partition>:shield::<AWS::AccountId>:protection/*")
	suppress("Sweep/AddOns", "IAM5", "Tags name web ACLs and their load balancers after deployment, and DescribeProtection takes only *.",
		"Resource::*", elbARN+"loadbalancer/app/*", "Resource::arn:<AWS::Partition>:wafv2:<AWS::Region>:<AWS::AccountId>:regional/webacl/*")
	suppress("Dnscheck/AddOns", "IAM5", "Route 53 chooses a change's id.", "Resource::arn:<AWS::Partition>:route53:::change/*")
	suppress("Readiness/Machine", "SF1", "A Standard execution keeps its whole history for 90 days, and dnscheck has its own log.")
	suppress("Readiness/Machine", "SF2", "A loop around one function leaves nothing for a trace to show.")
}

func TestAwsSolutionsPack(t *testing.T) {
	for configuration := range configurations {
		t.Run(configuration, func(t *testing.T) {
			report := glob(t, filepath.Join(synthesized(t, configuration).assembly, "AwsSolutions-*.csv"))[0]
			rows, err := csv.NewReader(bytes.NewReader(readFile(t, report))).ReadAll()
			require.NoError(t, err)
			require.Equal(t, []string{"Rule ID", "Resource ID", "Compliance"}, rows[0][:3])
			require.NotEmpty(t, rows[1:])
			for _, row := range rows[1:] {
				assert.Contains(t, []string{"Compliant", "Suppressed"}, row[2], "%q", row)
			}
		})
	}
}
