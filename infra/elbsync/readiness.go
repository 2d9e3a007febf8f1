package elbsync

import (
	_ "embed"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2/awsstepfunctions"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/elbsync/elbsync/shared/settings"
)

// readinessDefinition loops dnscheck and a Wait. Its retries have no jitter, so that they are sure
// to outlast a 15-minute outage. dnscheck itself keeps the time, and ends the run at dns-timeout.
//
//go:embed readiness.asl.json
var readinessDefinition string

func (s *stack) addReadiness() {
	scope := constructs.NewConstruct(s.scope, new("Readiness"))
	dnscheck := *s.functions[settings.DNSCheck].FunctionArn()
	role := s.newRole(scope, "states.amazonaws.com", append(s.keyForStateMachine(), allow("Check", []string{"lambda:InvokeFunction"}, dnscheck)), nil)
	s.readiness = awsstepfunctions.NewStateMachine(scope, new("Machine"), &awsstepfunctions.StateMachineProps{
		StateMachineType: awsstepfunctions.StateMachineType_STANDARD,
		Role:             role.WithoutPolicyUpdates(nil),
		DefinitionBody: awsstepfunctions.DefinitionBody_FromString(
			new(strings.ReplaceAll(readinessDefinition, "${dnscheck}", dnscheck))),
	})
	dropRoleDependency(s.readiness, s.readiness.Role())
	if s.key != nil {
		s.readiness.Node().DefaultChild().(awsstepfunctions.CfnStateMachine).SetEncryptionConfiguration(
			&awsstepfunctions.CfnStateMachine_EncryptionConfigurationProperty{Type: new("CUSTOMER_MANAGED_KMS_KEY"), KmsKeyId: &s.config.kmsKey})
	}
}
