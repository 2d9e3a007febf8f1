package elbsync

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
)

// deployedIDs holds the type of each resource that every deployed stack has, by logical id.
var deployedIDs = map[string]string{
	"BalancerCalls":                       "AWS::Events::Rule",
	"BalancerTags":                        "AWS::Events::Rule",
	"BalancersAD3EB5CD":                   "AWS::SQS::Queue",
	"BalancersPolicy46F58022":             "AWS::SQS::QueuePolicy",
	"Dashboard9E4231ED":                   "AWS::CloudWatch::Dashboard",
	"DeadLettersBBF8BAAB":                 "AWS::SQS::Queue",
	"DeadLettersPolicy05322138":           "AWS::SQS::QueuePolicy",
	"DnscheckFunctionA4609C4A":            "AWS::Lambda::Function",
	"DnscheckLogsD4A63E03":                "AWS::Logs::LogGroup",
	"DnscheckRoleEB3F4911":                "AWS::IAM::Role",
	"InstanceState":                       "AWS::Events::Rule",
	"InstanceTags":                        "AWS::Events::Rule",
	"Instances282EEC04":                   "AWS::SQS::Queue",
	"InstancesPolicy36B56978":             "AWS::SQS::QueuePolicy",
	"ReadinessMachine11B6AF35":            "AWS::StepFunctions::StateMachine",
	"ReadinessRole83F1901C":               "AWS::IAM::Role",
	"ReconcileFunction585E26B3":           "AWS::Lambda::Function",
	"ReconcileFunctionQueue7B3AFF4C":      "AWS::Lambda::EventSourceMapping",
	"ReconcileLogsDE13217A":               "AWS::Logs::LogGroup",
	"ReconcileRole286C6F45":               "AWS::IAM::Role",
	"RegisterFunction3F4C4225":            "AWS::Lambda::Function",
	"RegisterFunctionQueueBA0D67A3":       "AWS::Lambda::EventSourceMapping",
	"RegisterFunctionUrgentQueueE0E01017": "AWS::Lambda::EventSourceMapping",
	"RegisterLogs01221AED":                "AWS::Logs::LogGroup",
	"RegisterRole6E25521A":                "AWS::IAM::Role",
	"SpotWarning":                         "AWS::Events::Rule",
	"State1C20CC9A":                       "AWS::DynamoDB::Table",
	"SweepFunctionA7728703":               "AWS::Lambda::Function",
	"SweepFunctionSchedule5BEF0B83":       "AWS::Lambda::Permission",
	"SweepLogsA7192123":                   "AWS::Logs::LogGroup",
	"SweepRole8A7451E2":                   "AWS::IAM::Role",
	"SweepSchedule":                       "AWS::Events::Rule",
	"Urgent0176A414":                      "AWS::SQS::Queue",
	"UrgentPolicy6EC458B2":                "AWS::SQS::QueuePolicy",
	"alarmbalancersqueueageCE83763E":      "AWS::CloudWatch::Alarm",
	"alarmdeadlettersBBCD901D":            "AWS::CloudWatch::Alarm",
	"alarmfailedreadiness21F175C5":        "AWS::CloudWatch::Alarm",
	"alarmfailingwork76823AB1":            "AWS::CloudWatch::Alarm",
	"alarminstancesqueueage8494E7A2":      "AWS::CloudWatch::Alarm",
	"alarmlatespotwarnings02E75B31":       "AWS::CloudWatch::Alarm",
	"alarmpaused52D7DAEB":                 "AWS::CloudWatch::Alarm",
	"alarmsilentsweepCB81C694":            "AWS::CloudWatch::Alarm",
	"alarmstandingproblems27A8D6A1":       "AWS::CloudWatch::Alarm",
	"alarmurgentqueueage193CC2B9":         "AWS::CloudWatch::Alarm",
}

// CloudFormation replaces a resource whose logical id changes, which would empty the table and the queues.
// Moving a resource into a construct is enough to change its id. So add ids here, but never edit or remove one.
func TestDeployedResourcesKeepTheirLogicalIDs(t *testing.T) {
	for configuration, added := range map[string]map[string]string{
		"default": {"AutoScaling": "AWS::Events::Rule", "Standby": "AWS::Events::Rule"},
		"add-ons": {"Dns94489CFC": "AWS::SQS::Queue", "WafD5E354E2": "AWS::SQS::Queue", "Shield106B9625": "AWS::SQS::Queue"},
		"observe": nil,
		"vpc": {
			"DnscheckSecurityGroup31EDD0CA":  "AWS::EC2::SecurityGroup",
			"ReconcileSecurityGroup8933621B": "AWS::EC2::SecurityGroup",
			"RegisterSecurityGroupCE65EF0E":  "AWS::EC2::SecurityGroup",
			"SweepSecurityGroupD4B17EDF":     "AWS::EC2::SecurityGroup",
		},
		"custom": nil, // An alarm topic and security groups of the user's own add no resource.
	} {
		t.Run(configuration, func(t *testing.T) {
			// The helper's own template has lost the hashes, which are part of the ids.
			resources := resourcesIn(t, synthesized(t, configuration).raw)
			want := maps.Clone(deployedIDs)
			maps.Copy(want, added)
			for id, kind := range want {
				assert.Equal(t, kind, resources[id].Type, id)
			}
		})
	}
}
