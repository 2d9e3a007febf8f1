package elbsync

import (
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/elbsync/elbsync/shared/api"
)

// placeInVPC goes by ids alone, which needs no lookup.
func (s *stack) placeInVPC(scope constructs.Construct, function awslambda.Function, role constructs.Construct) {
	groups := s.config.securityGroups
	if groups == nil {
		// Lambda frees its network interfaces with the role, some time after the function has gone, so
		// the role must outlive the group. One group for all would make that order circular, since
		// reconcile's role refers to the state machine, and that to dnscheck.
		own := awsec2.NewCfnSecurityGroup(scope, new("SecurityGroup"), &awsec2.CfnSecurityGroupProps{
			VpcId:            &s.config.vpc,
			GroupDescription: new("An elbsync function: outbound only"),
		})
		own.Node().AddDependency(role)
		groups = []string{*own.AttrGroupId()}
	}
	function.Node().DefaultChild().(awslambda.CfnFunction).SetVpcConfig(&awslambda.CfnFunction_VpcConfigProperty{
		SubnetIds:        jsii.Strings(s.config.subnets...),
		SecurityGroupIds: jsii.Strings(groups...),
	})
}

// keepAlive invokes a function daily. Lambda takes the network interfaces from one that has been idle
// for 14 days, and its invocations then fail for some minutes, which is longer than a Spot warning gives.
func keepAlive(scope constructs.Construct, function awslambda.Function) {
	rule := awsevents.NewCfnRule(scope, new("KeepAlive"), &awsevents.CfnRuleProps{
		Description:        new("Keeps a function in a VPC from becoming inactive"),
		State:              new("ENABLED"),
		ScheduleExpression: new("rate(1 day)"),
		Targets:            []*awsevents.CfnRule_TargetProperty{{Id: new("Function"), Arn: function.FunctionArn(), Input: new(api.KeepAlive)}},
	})
	function.AddPermission(new("KeepAlive"), &awslambda.Permission{Principal: eventBridge(), SourceArn: rule.AttrArn()})
}
