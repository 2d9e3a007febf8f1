//go:build e2e

package e2e_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// This file runs the built command, and other programs.

// The command's documented exit codes.
const (
	exitFailed  = 1
	exitProblem = 3
	exitUnknown = 4
	exitRefused = 5
)

// buildCommand returns the path of the built command.
var buildCommand = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binDir, "elbsync")
	cmd := deployed.Command(interrupted, "go", "build", "-o", path, "./cmd/elbsync")
	cmd.Dir = checkout
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the command: %w\n%s", err, output)
	}
	return path, nil
})

type result struct {
	code           int
	stdout, stderr string
}

// finish runs a program to its end.
func finish(t *testing.T, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// succeed returns the output of a program that must exit with 0.
func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	r := finish(t, cmd)
	require.Zero(t, r.code, "%s\n%s%s", cmd, r.stdout, r.stderr)
	return r.stdout
}

// elbsync prepares the built command, which is killed if it outlasts the test's patience.
func (w *world) elbsync(args ...string) *exec.Cmd {
	w.t.Helper()
	return w.elbsyncWithin(patience, args...)
}

func (w *world) elbsyncWithin(limit time.Duration, args ...string) *exec.Cmd {
	w.t.Helper()
	path, err := buildCommand()
	require.NoError(w.t, err)
	ctx, cancel := context.WithTimeout(w.ctx, limit)
	w.t.Cleanup(cancel)
	return w.Command(ctx, path, args...)
}

// elbsyncAs prepares the built command for another user.
func (w *world) elbsyncAs(user string, args ...string) *exec.Cmd {
	w.t.Helper()
	cmd := w.elbsync(args...)
	cmd.Env = append(cmd.Env, "AWS_ACCESS_KEY_ID="+user)
	return cmd
}

// in prepares a program that runs in a folder.
func (w *world) in(dir, name string, args ...string) *exec.Cmd {
	cmd := w.Command(w.ctx, name, args...)
	cmd.Dir = dir
	return cmd
}

// installed returns the path of something that the Makefile installs.
func installed(t *testing.T, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	require.NotEmpty(t, path, "%s is not set: use make e2e, which installs the tools", variable)
	return path
}

// awsCLI runs the AWS CLI in a folder.
func (w *world) awsCLI(dir string, args ...string) string {
	w.t.Helper()
	return succeed(w.t, w.in(dir, installed(w.t, "ELBSYNC_AWS_CLI"), append([]string{"--endpoint-url", w.Endpoint}, args...)...))
}
