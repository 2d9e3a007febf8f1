//go:build e2e

package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// in prepares a program that runs in a folder.
func (w *world) in(dir, name string, args ...string) *exec.Cmd {
	cmd := w.Command(w.ctx, name, args...)
	cmd.Dir = dir
	return cmd
}

// playsTheDemo runs an installed command in an empty folder.
func (w *world) playsTheDemo(command string) {
	w.t.Helper()
	timeline := succeed(w.t, w.in(w.t.TempDir(), command, "simulate"))
	for _, word := range []string{"CreateListener", "RegisterTargets", "DeregisterTargets", api.EventReady} {
		assert.Contains(w.t, timeline, word)
	}
}

// unpackArchive runs make dist once, and returns the folder in which the archive is unpacked.
// The archive has the shared account's settings, so its stacks ask that account's zone for names.
var unpackArchive = sync.OnceValues(func() (string, error) {
	dist, unpacked := filepath.Join(binDir, "dist"), filepath.Join(binDir, "archive")
	if err := os.Mkdir(unpacked, 0o700); err != nil {
		return "", err
	}
	for _, args := range [][]string{
		{"make", "-C", checkout, "dist", "PLATFORMS=linux/amd64", "VERSION=test", "DIST_DIR=" + dist, "ARGS=" + strings.Join(deployed.Context(), " ")},
		{"tar", "-C", unpacked, "--strip-components=1", "-xzf", filepath.Join(dist, "elbsync_test_linux_amd64.tar.gz")},
	} {
		if output, err := deployed.Command(interrupted, args[0], args[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", args[0], err, output)
		}
	}
	return unpacked, nil
})

func archive(t *testing.T) string {
	t.Helper()
	unpacked, err := unpackArchive()
	require.NoError(t, err)
	return unpacked
}

func TestArchiveWorksWithoutGo(t *testing.T) {
	w, unpacked := emptyWorld(t), archive(t)
	command := filepath.Join(unpacked, "elbsync")
	w.playsTheDemo(command)

	require.NoError(t, w.DeployAssembly(w.ctx, filepath.Join(unpacked, "assembly")))
	w.registersAnInstance(settings.StackName)
	assert.Contains(t, succeed(t, w.in(unpacked, command, "status", "web")), "1/1 healthy")
}

// This tests the last commit, not the working tree.
func TestGoInstallFromAClone(t *testing.T) {
	w := newWorld(t)
	clone, bin := t.TempDir(), t.TempDir()
	succeed(t, w.in(clone, "git", "clone", "--quiet", "file://"+checkout, "."))
	install := w.in(clone, "go", "install", "./cmd/elbsync")
	install.Env = append(install.Env, "GOBIN="+bin)
	succeed(t, install)
	w.playsTheDemo(filepath.Join(bin, "elbsync"))
}
