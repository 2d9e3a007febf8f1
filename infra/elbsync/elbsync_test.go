package elbsync

import (
	"path/filepath"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInAnotherStackTokensResolveAndOutputsKeepTheirNames(t *testing.T) {
	dir := t.TempDir()
	app := awscdk.NewApp(&awscdk.AppProps{Outdir: &dir})
	stack := awscdk.NewStack(app, new("Platform"), nil)
	token := func(name string) string { return *awscdk.NewCfnParameter(stack, &name, nil).ValueAsString() }
	made, err := newConstruct(constructs.NewConstruct(stack, new("Network")), "Sync", &Props{
		VpcID: token("Vpc"), SubnetIDs: []string{token("Subnet")}, HostedZones: []string{"ZPUBLIC", token("Zone")},
		AlarmTopic: token("Topic"), KMSKey: token("Key"), PermissionsBoundary: token("Boundary"),
	}, stubs)
	require.NoError(t, err)
	assert.Equal(t, "Platform/Network/Sync", *made.Construct.Node().Path())
	awscdk.Tags_Of(made.Construct).Add(new("team"), new("platform"), nil)
	app.Synth(nil)

	const boundary = "arn:aws:iam::123456789012:policy/Boundary"
	tpl := deployed(t, readFile(t, filepath.Join(dir, "Platform.template.json")), map[string]string{
		"Vpc": "vpc-0123abcd", "Subnet": "subnet-0123abcd", "Zone": "ZINSIDE", "Topic": testTopic, "Key": testKey, "Boundary": boundary,
	})
	assert.ElementsMatch(t, lo.Keys(synthesized(t, "add-ons").Outputs), lo.Keys(tpl.Outputs))
	assertBoundary(t, tpl, boundary)
	assert.Equal(t, []string{"ZPUBLIC", "ZINSIDE"}, toldTo(t, tpl, "networkSyncReconcile").AddOns.Zones())
	assert.Contains(t, string(tpl.Resources["NetworkSyncState"].Properties), `{"Key":"team","Value":"platform"}`)
	assert.Subset(t, decode[map[string]string](t, []byte(tpl.Outputs[outputSettings].Value)),
		map[string]string{"vpc-id": "vpc-0123abcd", "subnet-ids": "subnet-0123abcd", "alarm-topic": testTopic, "kms-key": testKey})
}

func TestMistakesAreErrorsAndAddNothing(t *testing.T) {
	app := awscdk.NewApp(&awscdk.AppProps{Outdir: new(t.TempDir())})
	stack := awscdk.NewStack(app, new("Platform"), nil)
	constructs.NewConstruct(stack, new("Taken"))

	_, err := New(app, "Sync", nil)
	assert.ErrorContains(t, err, "not in a stack")
	_, err = New(stack, "Taken", nil)
	assert.ErrorContains(t, err, "already taken")
	_, err = New(stack, "Sync", &Props{Mode: "dry"})
	assert.ErrorContains(t, err, "Props.Mode")
	t.Setenv("GOWORK", "off")
	t.Chdir(t.TempDir())
	_, err = New(stack, "Sync", nil)
	assert.ErrorContains(t, err, "from inside the Go module that requires it")
	assert.Len(t, *stack.Node().Children(), 1)
}
