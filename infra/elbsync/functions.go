package elbsync

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// addFunction makes a function with its log group, its role and its queues' mappings.
func (s *stack) addFunction(name settings.Function, description string) {
	scope := constructs.NewConstruct(s.scope, new(title(name)))
	size := name.Size()
	logs := awslogs.NewLogGroup(scope, new("Logs"), &awslogs.LogGroupProps{
		EncryptionKey: s.key,
		RemovalPolicy: awscdk.RemovalPolicy_DESTROY,
	})
	logs.Node().DefaultChild().(awslogs.CfnLogGroup).SetRetentionInDays(new(float64(s.config.logRetention)))
	role := s.newRole(scope, "lambda.amazonaws.com", s.permissions(name, *logs.LogGroupArn()), s.addOnPermissions(name))
	arch := awslambda.Architecture_ARM_64()
	if s.config.architecture == AMD64 {
		arch = awslambda.Architecture_X86_64()
	}
	function := awslambda.NewFunction(scope, new("Function"), &awslambda.FunctionProps{
		Description:  &description,
		Runtime:      awslambda.Runtime_PROVIDED_AL2023(),
		Architecture: arch,
		Handler:      new(executable),
		Code:         s.inputs.code(name),
		MemorySize:   new(float64(size.MemoryMB)),
		Timeout:      seconds(size.Timeout),
		Role:         role.WithoutPolicyUpdates(nil),
		LogGroup:     logs,
		Environment:  &map[string]*string{settings.Variable: new(s.settingsOf(name))},

		EnvironmentEncryption: s.key,
	})
	dropRoleDependency(function, function.Role())
	s.functions[name] = function
	if s.config.vpc != "" {
		s.placeInVPC(scope, function, role)
		if name != settings.Sweep { // The sweep has a schedule of its own.
			keepAlive(scope, function)
		}
	}
	for _, from := range s.sourcesOf(name) {
		// There is no batching window: on a quiet queue, any window can add 20 seconds.
		function.AddEventSourceMapping(&from.id, &awslambda.EventSourceMappingOptions{
			EventSourceArn:          from.queue.QueueArn(),
			BatchSize:               new(float64(size.BatchSize)),
			MaxConcurrency:          new(float64(from.concurrency)),
			ReportBatchItemFailures: new(true),
		})
	}
}

// settingsOf returns a function's settings as JSON. CloudFormation fills in the tokens,
// and no name, URL or ARN that they stand for needs escaping.
func (s *stack) settingsOf(name settings.Function) string {
	told := s.config.settings
	told.Partition, told.Region, told.Account = *s.Partition(), *s.Region(), *s.Account()
	told.Table = *s.table.TableName()
	told.UrgentQueue = *s.urgent.QueueUrl()
	told.InstancesQueue = *s.instances.QueueUrl()
	told.BalancersQueue = *s.balancers.QueueUrl()
	told.DeadLetterQueue = *s.deadLetters.QueueUrl()
	told.AddOns = told.AddOns.WithQueues(func(kind api.AddOnKind) string { return *s.addOns[kind].QueueUrl() })
	if name == settings.Reconcile {
		told.StateMachine = *s.readiness.StateMachineArn()
	}
	return mustJSON(told)
}

func title[Name ~string](name Name) string {
	return strings.ToUpper(string(name[:1])) + string(name[1:])
}
