package elbsync

import (
	"bytes"
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// releasedTemplate is what the app of commit 3cfc9c3 synthesized with no context, and with stubs for binaries. Never edit it.
const releasedTemplate = "testdata/released.template.json"

// replacingProperties holds the properties whose change makes CloudFormation replace a resource, or can.
// TestReplacingPropertiesAreThoseOfTheSchemas compares it with CloudFormation's schemas.
var replacingProperties = map[string][]string{
	"AWS::CloudWatch::Alarm":          {"AlarmName"},
	"AWS::CloudWatch::Dashboard":      {"DashboardName"},
	"AWS::DynamoDB::Table":            {"ImportSourceSpecification", "KeySchema", "TableName"},
	"AWS::Events::Rule":               {"EventBusName", "Name"},
	"AWS::IAM::Role":                  {"Path", "RoleName"},
	"AWS::Lambda::EventSourceMapping": {"EventSourceArn", "SelfManagedEventSource", "StartingPosition", "StartingPositionTimestamp"},
	"AWS::Lambda::Function":           {"DurableConfig", "FunctionName", "PackageType", "TenancyConfig"},
	"AWS::Lambda::Permission": {
		"Action", "EventSourceToken", "FunctionName", "FunctionUrlAuthType", "InvokedViaFunctionUrl",
		"Principal", "PrincipalOrgID", "SourceAccount", "SourceArn",
	},
	"AWS::Logs::LogGroup":              {"LogGroupName"},
	"AWS::SQS::Queue":                  {"FifoQueue", "QueueName"},
	"AWS::SQS::QueuePolicy":            {},
	"AWS::StepFunctions::StateMachine": {"StateMachineName", "StateMachineType"},
}

// resourcesIn returns a template's resources by their whole logical ids, with no reference resolved.
func resourcesIn(t *testing.T, raw []byte) map[string]resource {
	t.Helper()
	return decode[struct{ Resources map[string]resource }](t, raw).Resources
}

// replacements says what an update would delete or replace, whether or not it holds state.
func replacements(t *testing.T, from, to []byte) (found []string) {
	t.Helper()
	next := resourcesIn(t, to)
	for id, old := range resourcesIn(t, from) {
		require.Contains(t, replacingProperties, old.Type)
		if next[id].Type != old.Type {
			found = append(found, id+" is deleted")
			continue
		}
		before, after := decode[map[string]any](t, old.Properties), decode[map[string]any](t, next[id].Properties)
		for _, property := range replacingProperties[old.Type] {
			if !reflect.DeepEqual(before[property], after[property]) {
				found = append(found, fmt.Sprintf("%s is replaced for its %s", id, property))
			}
		}
	}
	return found
}

func TestUpdatingFromTheReleaseReplacesNothing(t *testing.T) {
	released := readFile(t, releasedTemplate)
	for configuration := range configurations {
		assert.Empty(t, replacements(t, released, synthesized(t, configuration).raw), configuration)
	}
	assert.Empty(t, replacements(t, released, readFile(t, plainFile(t, "add-ons"))), "the plain template")
}

func TestAReplacementIsCaught(t *testing.T) {
	released, current := readFile(t, releasedTemplate), synthesized(t, "default").raw
	for _, c := range []struct{ old, edited, want string }{
		{`"State1C20CC9A"`, `"ElbsyncState00000000"`, "State1C20CC9A is deleted"},
		{`"KeyType": "RANGE"`, `"KeyType": "HASH"`, "State1C20CC9A is replaced for its KeySchema"},
		{`"MessageRetentionPeriod"`, `"FifoQueue": true, "MessageRetentionPeriod"`, "Instances282EEC04 is replaced for its FifoQueue"},
		{`"RetentionInDays"`, `"LogGroupName": "fixed", "RetentionInDays"`, "RegisterLogs01221AED is replaced for its LogGroupName"},
		{`"STANDARD"`, `"EXPRESS"`, "ReadinessMachine11B6AF35 is replaced for its StateMachineType"},
	} {
		assert.Contains(t, replacements(t, released, bytes.ReplaceAll(current, []byte(c.old), []byte(c.edited))), c.want)
	}
}
