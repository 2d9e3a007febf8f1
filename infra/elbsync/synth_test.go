package elbsync

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

// The tests share jsii's one Node process, so none of them is parallel.

const (
	testAccount = "123456789012"
	testRegion  = "us-east-1"
	// testZones holds the ids that the scenarios' zones get.
	testZones = "ZPUBLIC,ZCLOSER,ZINSIDE"
	testTopic = "arn:aws:sns:us-east-1:123456789012:alerts"
	testKey   = "arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab"
	// testCopiedTags holds the keys that the scenarios copy.
	testCopiedTags = "CostCenter,Team"
)

// configurations is the context of each stack that the tests synthesize.
var configurations = map[string]map[string]any{
	"default": {},
	"observe": {"elbsync:mode": "observe"},
	"add-ons": {"elbsync:hosted-zones": testZones, "elbsync:add-ons": "waf,shield", "elbsync:copy-tags": testCopiedTags},
	"observed-add-ons": {
		"elbsync:mode": "observe", "elbsync:hosted-zones": testZones, "elbsync:add-ons": []any{"waf", "shield"}, "elbsync:copy-tags": testCopiedTags,
	},
	"vpc": {
		"elbsync:vpc-id":     "vpc-0123456789abcdef0",
		"elbsync:subnet-ids": "subnet-0123456789abcdef0, subnet-0123abcd",
	},
	"custom": {
		"elbsync:architecture":         "x86_64",
		"elbsync:sweep-interval":       "1m",
		"elbsync:dns-mode":             "resolver",
		"elbsync:dns-resolver":         "10.0.0.2:53",
		"elbsync:dns-poll-interval":    "5s",
		"elbsync:dns-settle":           "90s",
		"elbsync:dns-timeout":          "1h",
		"elbsync:vpc-id":               "vpc-0123456789abcdef0",
		"elbsync:subnet-ids":           []any{"subnet-0123456789abcdef0"},
		"elbsync:security-group-ids":   "sg-0123456789abcdef0,sg-0123abcd",
		"elbsync:alarm-topic":          testTopic,
		"elbsync:log-retention":        365,
		"elbsync:kms-key":              testKey,
		"elbsync:permissions-boundary": "Boundary",
		"elbsync:copy-tags":            "Cost Center",
	},
}

var (
	// scratch outlives single tests, as the templates do.
	scratch   string
	templates = map[string]*template{}
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "elbsync-infra-"); err != nil {
		panic(err)
	}
	code := m.Run()
	jsii.Close()
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// template is a synthesized stack as if deployed: references are replaced by names and ARNs,
// and logical ids have lost their hashes.
type template struct {
	Resources map[string]resource
	Outputs   map[string]struct{ Value string }

	// raw is the template as it was written.
	raw []byte
	// assembly is the folder that it was synthesized to.
	assembly string
}

type resource struct {
	Type           string
	DeletionPolicy string
	DependsOn      []string
	Properties     json.RawMessage
}

// synthesized returns a configuration's template, with stubs for binaries.
func synthesized(t *testing.T, configuration string) *template {
	t.Helper()
	if templates[configuration] == nil {
		require.Contains(t, configurations, configuration)
		templates[configuration] = synthesizeTo(t, filepath.Join(scratch, configuration), configurations[configuration], stubs)
	}
	return templates[configuration]
}

// stubs is the builder whose binaries hold only their functions' names.
func stubs(dir string, _ Architecture) error {
	for _, name := range functionNames {
		if err := writeZip(zipPath(dir, name), []byte(name)); err != nil {
			return err
		}
	}
	return nil
}

func synthesizeTo(t *testing.T, dir string, context map[string]any, build builder) *template {
	t.Helper()
	app := awscdk.NewApp(&awscdk.AppProps{Outdir: &dir, Context: &context})
	// This fails synth on what CloudFormation would refuse, such as a circular dependency.
	app.Node().SetContext(new("@aws-cdk/core:validateAgainstDefaultRules"), true)
	props, err := PropsFromContext(app)
	require.NoError(t, err)
	stack := emptyStack(app, awscdk.StackProps{})
	_, err = newConstruct(stack, transparentID, props, build)
	require.NoError(t, err)
	addNag(stack)
	app.Synth(nil)

	resolved := deployed(t, readFile(t, filepath.Join(dir, "Elbsync.template.json")), nil)
	resolved.assembly = dir
	return resolved
}

// properties decodes one resource's properties.
func properties[T any](t *testing.T, tpl *template, id string) T {
	t.Helper()
	require.Contains(t, tpl.Resources, id)
	return decode[T](t, tpl.Resources[id].Properties)
}

// allOf decodes the properties of every resource of a type, by logical id. There must be one.
func allOf[T any](t *testing.T, tpl *template, kind string) map[string]T {
	t.Helper()
	found := map[string]T{}
	for id, r := range tpl.Resources {
		if r.Type == kind {
			found[id] = decode[T](t, r.Properties)
		}
	}
	require.NotEmpty(t, found, kind)
	return found
}

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(data, &value))
	return value
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths, pattern)
	return paths
}

type functionProperties struct {
	Runtime, Handler, Role string
	Architectures          []string
	MemorySize, Timeout    int
	Code                   struct{ S3Key string }
	Environment            struct{ Variables map[string]string }
	LoggingConfig          struct{ LogGroup string }
	VpcConfig              *struct{ SubnetIDs, SecurityGroupIDs []string }
}

func functionOf(t *testing.T, tpl *template, name settings.Function) functionProperties {
	t.Helper()
	return properties[functionProperties](t, tpl, title(name)+"Function")
}

func toldTo(t *testing.T, tpl *template, name settings.Function) settings.Settings {
	t.Helper()
	told, err := settings.Parse(functionOf(t, tpl, name).Environment.Variables[settings.Variable])
	require.NoError(t, err)
	return told
}
