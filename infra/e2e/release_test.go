//go:build e2e

package e2e_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// playsTheDemo runs an installed command in an empty folder.
func (w *world) playsTheDemo(command string) {
	w.t.Helper()
	timeline := succeed(w.t, w.in(w.t.TempDir(), command, "simulate"))
	for _, word := range []string{"CreateListener", "RegisterTargets", "DeregisterTargets", api.EventReady} {
		assert.Contains(w.t, timeline, word)
	}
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
