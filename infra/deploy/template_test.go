package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/elbsync"
)

// releasedTemplate holds one resource of each type that matters, as the first release synthesized them, but without policies.
//
//go:embed testdata/released.json
var releasedTemplate []byte

func TestSettingsOfAReleasedStack(t *testing.T) {
	found, err := settingsIn(releasedTemplate)
	require.NoError(t, err)
	assert.Equal(t, []setting{
		{"mode", "observe"}, {"architecture", "x86_64"}, {"sweep-interval", "1h"},
		{"dns-mode", "authoritative"}, {"dns-resolver", ""}, {"dns-poll-interval", "10s"}, {"dns-settle", "2m"}, {"dns-timeout", "30m"},
		{"auto-scaling", "off"}, {"hosted-zones", ""}, {"add-ons", ""}, {"copy-tags", ""},
		{"vpc-id", "vpc-0123456789abcdef0"}, {"subnet-ids", "subnet-0123456789abcdef0,subnet-0123456789abcdef1"}, {"security-group-ids", ""},
		{"alarm-topic", "arn:aws:sns:us-east-1:123456789012:alerts"}, {"log-retention", "30"}, {"kms-key", ""}, {"permissions-boundary", ""},
	}, found)
}

func TestValueThatCouldBeAnythingIsRefused(t *testing.T) {
	edited := bytes.Replace(releasedTemplate, []byte(`"x86_64"`), []byte(`{"Fn::ImportValue": "processor"}`), 1)
	_, err := settingsIn(edited)
	assert.ErrorContains(t, err, "not known before a deployment")
}

// The stack's output Settings has every context key, so this fails for a new key that settingsIn does not read.
func TestEverySettingIsReadBack(t *testing.T) {
	t.Cleanup(jsii.Close)
	props := elbsync.Props{
		Mode: elbsync.Observe, Architecture: elbsync.AMD64, SweepInterval: 10 * time.Minute,
		DNSMode: elbsync.DNSResolver, DNSResolver: "10.0.0.2:53",
		DNSPollInterval: 90 * time.Second, DNSSettle: new(time.Duration(0)), DNSTimeout: 2 * time.Hour,
		AutoScaling: new(true), HostedZones: []string{"Z1", "Z2"}, AddOns: []elbsync.AddOn{elbsync.Shield},
		CopyTags: []string{"Cost center", "Team"},
		VpcID:    "vpc-01234567", SubnetIDs: []string{"subnet-01234567", "subnet-12345678"}, SecurityGroupIDs: []string{"sg-01234567"},
		AlarmTopic: "arn:aws:sns:us-east-1:123456789012:alerts", LogRetentionDays: 90, PermissionsBoundary: "boundary",
		KMSKey: "arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab",
	}
	dir := t.TempDir()
	app := awscdk.NewApp(&awscdk.AppProps{Outdir: &dir})
	_, err := elbsync.NewStack(app, &props)
	require.NoError(t, err)
	app.Synth(nil)

	body, err := os.ReadFile(filepath.Join(dir, "Elbsync.template.json"))
	require.NoError(t, err)
	var template struct {
		Outputs struct{ Settings struct{ Value string } }
	}
	require.NoError(t, json.Unmarshal(body, &template))
	var want map[string]string
	require.NoError(t, json.Unmarshal([]byte(template.Outputs.Settings.Value), &want))
	want["vpc-id"] = "" // Beside security groups that are given, it has no effect.

	stack, err := readAssembly(dir)
	require.NoError(t, err)
	assert.Equal(t, want, lo.Associate(stack.settings, func(s setting) (string, string) { return s.key, s.value }))
	assert.Equal(t, "Elbsync", stack.name)
	assert.Contains(t, stack.deployRole, "deploy-role-${AWS::AccountId}-${AWS::Region}")
}
