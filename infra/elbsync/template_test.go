package elbsync

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

// plainFile returns the path of a configuration's plain template, with stubs for binaries.
func plainFile(t *testing.T, configuration string) string {
	t.Helper()
	path := filepath.Join(scratch, "plain-"+configuration, templateName)
	if _, err := os.Stat(path); err != nil {
		cfg, err := readContext(configurations[configuration])
		require.NoError(t, err)
		require.NoError(t, writeTemplate(filepath.Dir(path), cfg.props(), stubs))
	}
	return path
}

// plainStack deploys the plain template that has every add-on.
func plainStack(t *testing.T, parameters map[string]string) *template {
	t.Helper()
	required := map[string]string{"CodeBucket": "releases", "CodePrefix": "elbsync/v2/", "Mode": "sync"}
	return deployed(t, readFile(t, plainFile(t, "add-ons")), lo.Assign(required, parameters))
}

func TestThePlainTemplateNeedsNoBootstrap(t *testing.T) {
	path := plainFile(t, "add-ons")
	raw := readFile(t, path)
	assert.ElementsMatch(t, []string{"Description", "Parameters", "Conditions", "Resources", "Outputs"}, lo.Keys(decode[map[string]json.RawMessage](t, raw)))
	assert.NotRegexp(t, `(?i)cdk`, string(raw))

	defaults := map[string]*string{}
	for name, parameter := range decode[struct {
		Parameters map[string]struct{ Default *string }
	}](t, raw).Parameters {
		defaults[name] = parameter.Default
	}
	assert.Equal(t, map[string]*string{"CodeBucket": nil, "CodePrefix": nil, "Mode": nil, "AlarmTopic": new(""), "PermissionsBoundary": new("")}, defaults)

	type code struct{ S3Bucket, S3Key string }
	tpl := plainStack(t, nil)
	for _, name := range functionNames {
		assert.Equal(t, code{"releases", "elbsync/v2/" + string(name) + ".zip"}, properties[struct{ Code code }](t, tpl, title(name)+"Function").Code)
		assert.EqualValues(t, name, unzipped(t, filepath.Join(filepath.Dir(path), string(name)+".zip")))
	}
}

// So all that the other tests show of the CDK's stacks, such as that observe holds no write, is true of the plain template.
func TestInEachModeThePlainTemplateMakesTheSameStackAsTheCDK(t *testing.T) {
	withoutCode := func(r resource) string {
		fields := decode[map[string]json.RawMessage](t, r.Properties)
		delete(fields, "Code")
		r.Properties = json.RawMessage(mustJSON(fields))
		return mustJSON(r)
	}
	for mode, configuration := range map[string]string{"sync": "add-ons", "observe": "observed-add-ons"} {
		got, want := plainStack(t, map[string]string{"Mode": mode}), synthesized(t, configuration)
		assert.ElementsMatch(t, lo.Keys(resourcesIn(t, want.raw)), lo.Keys(resourcesIn(t, got.raw)))
		for id, r := range want.Resources {
			assert.JSONEq(t, withoutCode(r), withoutCode(got.Resources[id]), "%s in the mode %s", id, mode)
		}
		assert.Equal(t, want.Outputs, got.Outputs)
	}
}

func TestThePlainTemplateHoldsNoELBWriteWhenObserving(t *testing.T) {
	for mode, mayWrite := range map[string]bool{"sync": true, "observe": false} {
		role := policyOf(t, plainStack(t, map[string]string{"Mode": mode}), settings.Reconcile)
		assert.Equal(t, mayWrite, role.allows(t, elbRequest("DeregisterTargets", someGroup, ownerTag, nil)), mode)
		assert.Equal(t, mayWrite, role.allows(t, request{action: "shield:CreateProtection", resource: "*"}), mode)
	}
}

func TestOptionalParametersReachEveryAlarmAndRole(t *testing.T) {
	const pathed = "arn:aws:iam::123456789012:policy/platform/Boundary"
	for given, want := range map[string]string{"Boundary": "arn:aws:iam::123456789012:policy/Boundary", "platform/Boundary": pathed, pathed: pathed} {
		tpl := plainStack(t, map[string]string{"PermissionsBoundary": given, "AlarmTopic": testTopic})
		assertBoundary(t, tpl, want)
		for id, a := range allOf[struct{ AlarmActions []string }](t, tpl, "AWS::CloudWatch::Alarm") {
			assert.Equal(t, []string{testTopic}, a.AlarmActions, id)
		}
		shown := decode[map[string]string](t, []byte(tpl.Outputs[outputSettings].Value))
		assert.Subset(t, shown, map[string]string{"permissions-boundary": given, "alarm-topic": testTopic})
	}
}
