package elbsync

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// This file tests the settings that an organization's policies ask for.

func assertBoundary(t *testing.T, tpl *template, want string) {
	t.Helper()
	roles := allOf[struct{ PermissionsBoundary string }](t, tpl, "AWS::IAM::Role")
	assert.Len(t, roles, 5)
	for id, role := range roles {
		assert.Equal(t, want, role.PermissionsBoundary, id)
	}
}

func TestEveryRoleHasTheBoundary(t *testing.T) {
	assertBoundary(t, synthesized(t, "custom"), "arn:aws:iam::123456789012:policy/Boundary")
	assertBoundary(t, synthesized(t, "default"), "")
}

func TestTheKeyEncryptsAllThatIsStored(t *testing.T) {
	type encrypted struct {
		KmsMasterKeyID, KmsKeyID, KmsKeyArn string
		SqsManagedSseEnabled                bool
		SSESpecification                    struct{ KMSMasterKeyID string }
		EncryptionConfiguration             struct{ KmsKeyID string }
	}
	for _, kind := range []string{"DynamoDB::Table", "SQS::Queue", "Logs::LogGroup", "Lambda::Function", "StepFunctions::StateMachine"} {
		for id, e := range allOf[encrypted](t, synthesized(t, "custom"), "AWS::"+kind) {
			assert.Equal(t, testKey, e.KmsMasterKeyID+e.KmsKeyID+e.KmsKeyArn+e.SSESpecification.KMSMasterKeyID+e.EncryptionConfiguration.KmsKeyID, id)
			assert.False(t, e.SqsManagedSseEnabled, "%s: SQS refuses two kinds of encryption", id)
		}
	}
	assert.NotContains(t, string(synthesized(t, "default").raw), "kms:")
}

func TestRolesUseTheKeyOnlyThroughTheServicesThatStore(t *testing.T) {
	tpl := synthesized(t, "custom")
	for _, action := range []string{"kms:Decrypt", "kms:GenerateDataKey"} {
		via := func(service, key string) request {
			return request{action, key, map[string][]string{"kms:ViaService": {service + ".us-east-1.amazonaws.com"}}}
		}
		for _, name := range functionNames {
			role := policyOf(t, tpl, name)
			for service, want := range map[string]bool{"dynamodb": true, "sqs": true, "logs": true, "states": name == settings.Reconcile, "s3": false} {
				assert.Equal(t, want, role.allows(t, via(service, testKey)), "%s through %s", name, service)
			}
			assert.False(t, role.allows(t, via("sqs", testARN("kms", "key/other"))), name)
			assert.False(t, role.allows(t, request{action: action, resource: testKey}), name)
		}
		machine := policyOf(t, tpl, "readiness")
		context := map[string][]string{"kms:EncryptionContext:aws:states:stateMachineArn": {tpl.Outputs["ReadinessStateMachine"].Value}}
		assert.True(t, machine.allows(t, request{action, testKey, context}))
		assert.False(t, machine.allows(t, request{action: action, resource: testKey}))
	}
}

func TestOnlyTheListedTagsCanBeCopiedAndOnlyAtCreation(t *testing.T) {
	role := policyOf(t, synthesized(t, "add-ons"), settings.Reconcile)
	has := lo.Assign(ownerTag, map[string]string{api.TagEnabled: "true"})
	for key, want := range map[string]bool{"CostCenter": true, "Secret": false, api.TagEnabled: false} {
		sets := lo.Assign(ownerTag, map[string]string{key: "1"})
		for operation, on := range map[string]string{"CreateTargetGroup": someGroup, "CreateListener": someBalancer, "CreateRule": albListener} {
			assert.Equal(t, want, role.allows(t, elbRequest(operation, on, has, sets)), "%s with %s", operation, key)
			assert.Equal(t, want, role.allows(t, tagOnCreate(operation, on, sets)), "%s with %s", operation, key)
			assert.False(t, role.allows(t, elbRequest("AddTags", on, has, sets)))
		}
		assert.Equal(t, want, role.allows(t, request{"shield:CreateProtection", "*", map[string][]string{"aws:TagKeys": {key}}}), key)
	}
	assert.False(t, role.allows(t, elbRequest("CreateTargetGroup", someGroup, nil, map[string]string{"CostCenter": "1"})), "the owner tag is still needed")
}
