package elbsync

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"

	"github.com/elbsync/elbsync/shared/settings"
)

// outputSettings holds a JSON object with the value of every context key, for whoever has to deploy the same settings again.
const outputSettings = "Settings"

func (s *stack) addOutputs() {
	output := func(name string, value *string, description string) {
		// The command goes by these names, so they must not depend on where the construct is.
		awscdk.NewCfnOutput(s.scope, &name, &awscdk.CfnOutputProps{Value: value, Description: &description}).OverrideLogicalId(&name)
	}
	logGroup := func(name settings.Function) string { return *s.functions[name].LogGroup().LogGroupName() }
	output(settings.OutputRegisterFunction, s.functions[settings.Register].FunctionName(), "Takes replays about instances")
	output(settings.OutputReconcileFunction, s.functions[settings.Reconcile].FunctionName(), "Takes any replay")
	output(settings.OutputSweepFunction, s.functions[settings.Sweep].FunctionName(), "Takes {} and queues a sweep, and answers read-only requests")
	output(settings.OutputReadinessStateMachine, s.readiness.StateMachineArn(), "Waits for a load balancer's name to resolve")
	output(settings.OutputUrgentQueue, s.urgent.QueueUrl(), "Holds the events that cannot wait behind others")
	output(settings.OutputDeadLetterQueue, s.deadLetters.QueueUrl(), "Holds the messages that were given up")
	output(settings.OutputStateTable, s.table.TableName(), "Holds selectors, the ledger, leases and status")
	output(settings.OutputLogGroups, new(logGroup(settings.Register)+","+logGroup(settings.Reconcile)), "Hold the history of changes")
	if enabled := s.config.settings.AddOns.Enabled(); len(enabled) > 0 {
		output(settings.OutputAddOns, new(commas(enabled)), "The add-ons that have a queue and permissions")
	}
	values := map[string]string{}
	for _, f := range s.config.props().fields() {
		values[f.key] = f.text
	}
	output(outputSettings, new(mustJSON(values)), "The value of every setting")
}
