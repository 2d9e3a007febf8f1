package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// atADesk puts the test in a folder with a cdk.json, away from any build system and from the user's own files.
func atADesk(t *testing.T, cdkJSON string) (home string) {
	t.Chdir(t.TempDir())
	home = t.TempDir()
	t.Setenv("HOME", home)
	for _, variable := range append([]string{"CI", "CDK_APP", "CDK_METHOD", "CDK_PROFILE", "CDK_PROXY", "CDK_CA_BUNDLE_PATH"}, buildSystems...) {
		t.Setenv(variable, "")
	}
	require.NoError(t, os.WriteFile("cdk.json", []byte(cdkJSON), 0o600))
	return home
}

func optionsOf(t *testing.T, args string) options {
	t.Helper()
	chosen, err := readOptions(strings.Fields(args))
	require.NoError(t, err)
	return chosen
}

func TestOptionsRankAsInTheCDK(t *testing.T) {
	home := atADesk(t, `{"app": "go run ./infra", "proxy": "http://project"}`)
	require.NoError(t, os.WriteFile(filepath.Join(home, ".cdk.json"), []byte(`{"profile": "home", "proxy": "http://home"}`), 0o600))
	assert.Equal(t, options{App: "go run ./infra", Profile: "home", Proxy: "http://project"}, optionsOf(t, "deploy"))

	t.Setenv("CDK_PROFILE", "variable")
	assert.Equal(t, "variable", optionsOf(t, "deploy").Profile)
	assert.Equal(t, "flag", optionsOf(t, "deploy --profile flag -c a=b").Profile)
	assert.Equal(t, "flag", optionsOf(t, "deploy --profile=flag").Profile)
}

func TestBadCDKJSONIsNamed(t *testing.T) {
	for _, content := range []string{`{"app": `, `{}`} {
		atADesk(t, content)
		_, err := readOptions([]string{"deploy"})
		assert.ErrorContains(t, err, "cdk.json")
	}
}

func TestWhoIsNotAsked(t *testing.T) {
	atADesk(t, `{"app": "true"}`)
	assert.False(t, optionsOf(t, "deploy --require-approval never").Unattended, "that flag is about IAM")
	assert.False(t, optionsOf(t, "deploy --yes=false").Unattended)
	assert.True(t, optionsOf(t, "deploy -y").Unattended)
	t.Setenv("CODEBUILD_BUILD_ID", "deploy:1")
	assert.True(t, optionsOf(t, "deploy").Unattended)
	t.Setenv("CI", "false")
	assert.False(t, optionsOf(t, "deploy").Unattended)
	t.Setenv("CI", "true")
	assert.True(t, optionsOf(t, "deploy").Unattended)
}

func TestOnlyTheAppIsReplaced(t *testing.T) {
	atADesk(t, `{"app": "go run ./infra"}`)
	require.NoError(t, os.Mkdir("assembly", 0o700))
	for given, want := range map[string]string{
		"deploy --profile prod -c elbsync:mode=observe --outputs-file o.json -o out": "deploy --profile prod -c elbsync:mode=observe --outputs-file o.json -o out --app SELF",
		"deploy --app=./other --force":      "deploy --force --app SELF",
		"deploy -a assembly -o out --force": "deploy --force --output assembly --app SELF",
	} {
		assert.Equal(t, strings.Fields(want), withApp(strings.Fields(given), "SELF", optionsOf(t, given)))
	}
}
