package elbsync

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

const elbService = "elasticloadbalancing"

// implicit starts the id of each statement whose actions AWS uses on a function's behalf.
// Every other action is one that the function's own code calls.
const implicit = "Implicit"

// The conditions that every ELB write is under.
var (
	isEnabled    = condition{"StringEqualsIgnoreCase", "aws:ResourceTag/" + api.TagEnabled, []string{"true"}}
	isOwned      = condition{"Null", "aws:ResourceTag/" + api.TagOwner, []string{"false"}}
	setsOwner    = condition{"Null", "aws:RequestTag/" + api.TagOwner, []string{"false"}}
	whileCreated = condition{"StringEquals", elbService + ":CreateAction", []string{"CreateTargetGroup", "CreateListener", "CreateRule"}}
)

// setsNoOther lets a call set the owner tag and the copied tags, and no others.
func (s *stack) setsNoOther() condition {
	return condition{"ForAllValues:StringEquals", "aws:TagKeys", append([]string{api.TagOwner}, s.config.settings.CopiedTagKeys()...)}
}

// permissions is a function's inline policy. docs/security.md describes it.
func (s *stack) permissions(name settings.Function, logGroup string) []statement {
	table := *s.table.TableArn()
	readMembers := slices.Concat([]string{"ec2:DescribeInstances", "tag:GetResources"}, elb("DescribeTargetHealth", "DescribeInstanceHealth", "DescribeTags"))
	readAll := slices.Concat(readMembers, elb("DescribeLoadBalancers", "DescribeListeners",
		"DescribeRules", "DescribeListenerCertificates", "DescribeListenerAttributes", "DescribeTargetGroups", "DescribeTargetGroupAttributes"))

	var own, changes []statement
	switch name {
	case settings.Register:
		own = append(s.worker(name), allow("Read", readMembers, "*"),
			allow("CatchUp", []string{"sqs:ReceiveMessage", "sqs:DeleteMessage"}, *s.instances.QueueArn()))
		changes = s.membership()
	case settings.Reconcile:
		own = append(s.worker(name), allow("Read", readAll, "*"),
			allow("StartReadiness", []string{"states:StartExecution"}, *s.readiness.StateMachineArn()))
		changes = slices.Concat(s.membership(), s.structure())
	case settings.DNSCheck:
		own = []statement{
			allow("Read", elb("DescribeLoadBalancers", "DescribeTags", "DescribeListeners"), "*"),
			allow("Table", []string{"dynamodb:BatchWriteItem"}, table),
			allow("Send", []string{"sqs:SendMessage"}, *s.balancers.QueueArn()),
			s.publish(),
		}
	case settings.Sweep:
		own = []statement{
			// A dry run plans in the function itself, so it reads all that reconcile does.
			allow("Read", readAll, "*"),
			allow("Table", []string{"dynamodb:Query", "dynamodb:BatchGetItem", "dynamodb:BatchWriteItem"}, table),
			s.readIndex(),
			allow("Send", []string{"sqs:SendMessage"}, *s.balancers.QueueArn()),
		}
	}
	// Without logs:CreateLogGroup, a last invocation cannot bring a deleted group back.
	logs := allow(implicit+"Logs", []string{"logs:CreateLogStream", "logs:PutLogEvents"}, logGroup)
	classic := allow(implicit+"ClassicReads", []string{"ec2:DescribeClassicLinkInstances", "ec2:DescribeSecurityGroups"}, "*")
	return slices.Concat(own, writes(changes...), s.autoScaling(name), []statement{logs, classic}, s.networkInterfaces(), s.keyForFunction(name))
}

// worker is what a function needs to serve its queues. IAM knows a batch call by the single call's
// name in SQS, and a transaction by the names of its parts in DynamoDB.
func (s *stack) worker(name settings.Function) []statement {
	table := *s.table.TableArn()
	queues := lo.Map(s.sourcesOf(name), func(from source, _ int) string { return *from.queue.QueueArn() })
	return []statement{
		allow("Table", []string{
			"dynamodb:Query", "dynamodb:BatchGetItem", "dynamodb:BatchWriteItem", "dynamodb:PutItem", "dynamodb:DeleteItem",
		}, table),
		s.readIndex(),
		allow("Retry", []string{"sqs:ChangeMessageVisibility"}, queues...),
		allow("Send", []string{"sqs:SendMessage"}, *s.balancers.QueueArn(), *s.deadLetters.QueueArn()),
		s.publish(),
		allow(implicit+"Poll", []string{"sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"}, queues...),
	}
}

func (s *stack) readIndex() statement {
	return allow("Index", []string{"dynamodb:Query"}, *s.table.TableArn()+"/index/"+settings.TableInstanceIndex)
}

func (s *stack) publish() statement {
	return allow("Publish", []string{"events:PutEvents"}, s.arn("events", "event-bus/default")).
		when(condition{"ForAllValues:StringEquals", "events:source", []string{api.EventSource}},
			condition{"Null", "events:source", []string{"false"}})
}

// membership adds and removes targets.
func (s *stack) membership() []statement {
	targets, groups := elb("RegisterTargets", "DeregisterTargets"), s.arn(elbService, "targetgroup/*")
	return []statement{
		allow("TargetsOfOwnedGroups", targets, groups).when(isOwned),
		allow("TargetsOfEnabledGroups", targets, groups).when(isEnabled),
		allow("InstancesOfEnabledClassic", elb("RegisterInstancesWithLoadBalancer", "DeregisterInstancesFromLoadBalancer"),
			s.arn(elbService, "loadbalancer/*")).when(isEnabled),
		// ELB checks a new group or target with the caller's own permissions.
		allow(implicit+"Checks", []string{
			"ec2:DescribeInternetGateways", "ec2:DescribeSubnets", "ec2:DescribeVpcs",
			"ec2:DescribeAccountAttributes", "ec2:DescribeVpcClassicLink",
		}, "*"),
	}
}

// structure creates, changes and deletes groups, listeners and rules.
// SetRulePriorities is left out: no tag can limit it, so rules are never reordered.
func (s *stack) structure() []statement {
	groups, setsNoOther := s.arn(elbService, "targetgroup/*"), s.setsNoOther()
	const elbPrincipal = elbService + ".amazonaws.com"
	return []statement{
		allow("CreateGroups", elb("CreateTargetGroup"), groups).when(setsOwner, setsNoOther),
		allow("CreateListeners", elb("CreateListener"),
			s.arn(elbService, "loadbalancer/app/*"), s.arn(elbService, "loadbalancer/net/*"),
		).when(isEnabled, setsOwner, setsNoOther),
		allow("CreateRules", elb("CreateRule"), s.arn(elbService, "listener/app/*")).when(isOwned, setsOwner, setsNoOther),
		// A resource that is being created has no tags yet, so only CreateAction can narrow this.
		allow("TagOnCreate", elb("AddTags"), s.arn(elbService, "*")).when(whileCreated, setsNoOther),
		allow("ChangeOwnedGroups", elb("ModifyTargetGroup", "ModifyTargetGroupAttributes", "DeleteTargetGroup"), groups).
			when(isOwned),
		allow("ChangeOwnedListeners", elb("ModifyListener", "DeleteListener", "ModifyListenerAttributes",
			"AddListenerCertificates", "RemoveListenerCertificates"), s.arn(elbService, "listener/*")).when(isOwned),
		allow("ChangeOwnedRules", elb("ModifyRule", "DeleteRule"), s.arn(elbService, "listener-rule/app/*")).when(isOwned),
		// A listener's actions are replaced whole, and ELB checks somebody's Cognito action as the caller who writes it back.
		// The action shows a secret, so the function's own code must not have it.
		allow(implicit+"Cognito", []string{"cognito-idp:DescribeUserPoolClient"}, s.arn("cognito-idp", "userpool/*")).
			when(condition{"Bool", "aws:ViaAWSService", []string{"true"}}),
		allow(implicit+"ServiceRole", []string{"iam:CreateServiceLinkedRole"},
			"arn:"+*s.Partition()+":iam::"+*s.Account()+":role/aws-service-role/"+elbPrincipal+"/*",
		).when(condition{"StringEquals", "iam:AWSServiceName", []string{elbPrincipal}}),
	}
}

// networkInterfaces lets Lambda manage a function's network interfaces, and denies the same to the function's code.
// Lambda's guide asks for these actions on every resource.
func (s *stack) networkInterfaces() []statement {
	// These two are granted outside a VPC too. An update that leaves one changes the role first,
	// and Lambda deletes the old interfaces with that role up to 20 minutes later.
	manage := []string{"ec2:DeleteNetworkInterface", "ec2:DescribeNetworkInterfaces"}
	var reads []string
	if s.config.vpc != "" {
		manage = append(manage, "ec2:CreateNetworkInterface", "ec2:AssignPrivateIpAddresses", "ec2:UnassignPrivateIpAddresses")
		reads = []string{"ec2:DescribeSubnets"}
	}
	return []statement{
		allow(implicit+"Network", slices.Concat(manage, reads), "*"),
		statement{id: "NoNetworkFromCode", deny: true, actions: manage, resources: []string{"*"}}.
			when(condition{"ArnLike", "lambda:SourceFunctionArn", []string{s.arn("lambda", "function:*")}}),
	}
}

func elb(operations ...string) []string {
	actions := make([]string, len(operations))
	for i, operation := range operations {
		actions[i] = elbService + ":" + operation
	}
	return actions
}
