//go:build e2e

package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/elbsync/elbsync"

func TestInstallTheConstructFromAnotherModule(t *testing.T) {
	w, repository, app := emptyWorld(t), t.TempDir(), t.TempDir()
	// The repository holds the working tree, with what is not committed yet.
	succeed(t, w.in(repository, "git", "init", "--quiet", "--bare", "--initial-branch=main"))
	for _, args := range [][]string{{"add", "--all"}, {"commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message=Test"}} {
		succeed(t, w.in(checkout, "git", append([]string{
			"--git-dir=" + repository, "--work-tree=.", "-c", "user.name=test", "-c", "user.email=test@example.com",
		}, args...)...))
	}

	// Every other module comes from the module cache, which keeps the build cache of use and the test off the network.
	variables := []string{
		"GOPRIVATE=" + module, "GONOPROXY=" + module, "GOPROXY=off", "GOSUMDB=off", "GOWORK=off", "GOFLAGS=-modcacherw",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}
	goCommand := func(args ...string) string {
		cmd := w.in(app, "go", args...)
		cmd.Env = append(cmd.Env, variables...)
		return strings.TrimSpace(succeed(t, cmd))
	}
	require.NoError(t, os.CopyFS(app, os.DirFS(filepath.Join("testdata", "platform"))))
	goCommand("mod", "init", "example.com/platform")
	goCommand("get", module+"/infra/elbsync@main")
	cache, version := goCommand("env", "GOMODCACHE"), goCommand("list", "-m", "-f={{.Version}}", module)
	t.Cleanup(func() { forgetModule(t, cache, version) })
	require.Equal(t, filepath.Join(cache, module+"@"+version), goCommand("list", "-m", "-f={{.Dir}}", module))
	goCommand("get", ".")

	require.NoError(t, w.DeployApp(w.ctx, app, "--app", "env GOPROXY=off GOWORK=off go run . "+deployed.Zone.Server))
	w.registersAnInstance("Platform")
}

// forgetModule takes a version that was never published out of the module cache, with the clone that it came from.
func forgetModule(t *testing.T, cache, version string) {
	left, err := filepath.Glob(filepath.Join(cache, "cache", "download", module, "@v", version+".*"))
	assert.NoError(t, err)
	clones, err := filepath.Glob(filepath.Join(cache, "cache", "vcs", "*.info"))
	assert.NoError(t, err)
	for _, info := range clones {
		if origin, err := os.ReadFile(info); err == nil && strings.HasSuffix(string(origin), "https://"+module) {
			left = append(left, info, strings.TrimSuffix(info, ".info"))
		}
	}
	for _, path := range append(left, filepath.Join(cache, module+"@"+version)) {
		assert.NoError(t, os.RemoveAll(path))
	}
}
