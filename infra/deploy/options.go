package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// options are those of the CDK's that the review needs too. The JSON names are those of cdk.json.
type options struct {
	App          string `json:"app"`
	Profile      string `json:"profile"`
	Proxy        string `json:"proxy"`
	CABundlePath string `json:"caBundlePath"`
	// RunsChangeSet is set when the CDK is to execute a change set that was prepared earlier, and not this synthesis.
	RunsChangeSet bool `json:"runsChangeSet"`
	// Unattended is set when no question may be asked.
	Unattended bool `json:"unattended"`
}

// readOptions gives each source the CDK's own rank: the arguments, then CDK_ variables, cdk.json and ~/.cdk.json.
func readOptions(args []string) (options, error) {
	files := []string{"cdk.json"}
	if home, err := os.UserHomeDir(); err == nil {
		files = slices.Insert(files, 0, filepath.Join(home, ".cdk.json"))
	}
	var filed options
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(content, &filed)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return options{}, fmt.Errorf("read %s: %w", file, err)
		}
	}
	given := func(variable string, flags ...string) string {
		value, _ := cut(args, flags...)
		return cmp.Or(value, os.Getenv(variable))
	}
	chosen := options{
		App:           cmp.Or(given("CDK_APP", "--app", "-a"), filed.App),
		Profile:       cmp.Or(given("CDK_PROFILE", "--profile"), filed.Profile),
		Proxy:         cmp.Or(given("CDK_PROXY", "--proxy"), filed.Proxy),
		CABundlePath:  cmp.Or(given("CDK_CA_BUNDLE_PATH", "--ca-bundle-path", "--caBundlePath"), filed.CABundlePath),
		RunsChangeSet: given("CDK_METHOD", "--method", "-m") == "execute-change-set",
		Unattended:    unattended(args),
	}
	if chosen.App == "" {
		return options{}, errors.New("no cdk.json here names the app; run make deploy at the root of the checkout")
	}
	return chosen, nil
}

// buildSystems holds the variables by which the CDK knows a build system that may not set CI.
var buildSystems = []string{"TF_BUILD", "TEAMCITY_VERSION", "GITHUB_ACTION", "CODEBUILD_BUILD_ID", "CIRCLECI", "EXECUTOR_NUMBER"}

// unattended looks for a build system as well, because some give their jobs a terminal.
func unattended(args []string) bool {
	if slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains([]string{"--yes", "-y", "--ci"}, strings.TrimSuffix(arg, "=true"))
	}) {
		return true
	}
	if ci := os.Getenv("CI"); ci != "" {
		return ci != "false" && ci != "0"
	}
	return slices.ContainsFunc(buildSystems, func(variable string) bool { return os.Getenv(variable) != "" })
}

func (o options) appIsAssembly() bool {
	info, err := os.Stat(o.App)
	return err == nil && info.IsDir()
}

// withApp returns the CDK's arguments with another app. A ready assembly becomes that app's output.
func withApp(args []string, app string, chosen options) []string {
	_, args = cut(args, "--app", "-a")
	if chosen.appIsAssembly() {
		_, args = cut(args, "--output", "-o")
		args = append(args, "--output", chosen.App)
	}
	return append(args, "--app", app)
}

// cut returns the value of a flag that has several spellings, and the other arguments.
func cut(args []string, flags ...string) (value string, rest []string) {
	for i := 0; i < len(args); i++ {
		flag, attached, hasValue := strings.Cut(args[i], "=")
		switch {
		case slices.Contains(flags, flag) && hasValue:
			value = attached
		case slices.Contains(flags, flag) && i+1 < len(args):
			i++
			value = args[i]
		default:
			rest = append(rest, args[i])
		}
	}
	return value, rest
}
