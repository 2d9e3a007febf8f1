//go:build e2e

package e2e_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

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

func TestOperatorPatchesAFleet(t *testing.T) {
	w := newWorld(t)
	ids := w.launch(3, web)
	nearMiss := w.launch(1, tags{"role": "Web"})[0]
	b := w.createNLB("web", listening(80))

	assert.Contains(t, succeed(t, w.elbsync("wait", "web", "--for", "ready")), b.dnsName)
	succeed(t, w.elbsync("wait", "web", "--for", "healthy=3"))
	status := succeed(t, w.elbsync("status"))
	assert.Regexp(t, `web +network +ready`, status)
	assert.Regexp(t, `TCP 80 .* 3/3 healthy`, status)
	assert.Regexp(t, `near miss .*TagMismatch .*role.*Web.*web`, succeed(t, w.elbsync("explain", nearMiss)))

	group := w.listeners(b)[80]
	for i, id := range ids {
		succeed(t, w.elbsync("drain", id, "--wait"))
		assert.Equal(t, healthy(80, slices.Concat(ids[:i], ids[i+1:])...), w.health(group), "drain returned early")
		succeed(t, w.elbsync("undrain", id, "--wait"))
		assert.Equal(t, healthy(80, ids...), w.health(group), "undrain returned early")
	}

	refused := finish(t, w.elbsync(append([]string{"drain"}, ids...)...))
	assert.Equal(t, exitRefused, refused.code)
	assert.Contains(t, refused.stderr, "min-healthy")
	for _, id := range ids {
		assert.Len(t, w.describe(id).Tags, len(web), "a refused drain tagged %s", id)
	}
	// Each grant has left a message that is due only when the grant would have ended.
	require.NoError(t, w.Hurry(w.ctx))
	w.requireConverged()
	assert.Equal(t, healthy(80, ids...), w.health(group))
}

func TestOperatorRedrivesADeadLetter(t *testing.T) {
	w := newWorld(t)
	b := w.serving(nil, 80)
	ids := w.launchPending(1, web)
	w.settle()

	// The instance's event moves to the dead letters, as it would after its last try.
	w.Pause()
	w.boot(ids...)
	queued, err := w.SQS.ReceiveMessage(w.ctx, &sqs.ReceiveMessageInput{QueueUrl: &w.Stack.InstancesQueue})
	require.NoError(t, err)
	require.Len(t, queued.Messages, 1)
	require.NoError(t, w.Purge(w.ctx))
	w.send(w.Stack.DeadLetterQueue, *queued.Messages[0].Body)
	w.Resume()

	doctor := finish(t, w.elbsync("doctor"))
	assert.Equal(t, exitProblem, doctor.code)
	assert.Contains(t, doctor.stdout, "elbsync replay --dead-letters")

	assert.Contains(t, succeed(t, w.elbsync("replay", "--dead-letters", "--dry-run")), ids[0])
	require.Len(t, w.deadLetters(), 1)
	require.Empty(t, w.health(w.listeners(b)[80]))

	assert.Contains(t, succeed(t, w.elbsync("replay", "--dead-letters")), "RegisterTargets")
	w.awaitServing(b, ids, 80)
	w.sweep()
	assert.Regexp(t, `^(ok .*\n)+$`, succeed(t, w.elbsync("doctor")))
}

func TestCommandSaysWhatIsMissingInOneLine(t *testing.T) {
	w := newWorld(t)
	const instance = "i-0123456789abcdef0"
	naming := [][]string{
		{"status", "nosuch"}, {"plan", "nosuch"}, {"replay", "nosuch"}, {"wait", "nosuch"},
		{"explain", instance}, {"drain", instance}, {"undrain", instance},
	}
	all := append([][]string{{"doctor"}, {"replay", "--dead-letters"}}, naming...)
	for _, lack := range []struct {
		name     string
		commands [][]string
		// variables override the account's. The endpoint stays, and the metadata service stays off.
		variables []string
		code      int
		line      string
	}{
		{"credentials", all, []string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}, exitFailed, `no AWS credentials: .*--profile`},
		{"region", all, []string{"AWS_REGION=", "AWS_DEFAULT_REGION="}, exitFailed, `no AWS region: .*--region`},
		{"stack", all, []string{"AWS_REGION=eu-west-1"}, exitFailed, `no stack Elbsync in eu-west-1: .*cdk deploy`},
		{"name", naming, nil, exitUnknown, `(nosuch|` + instance + `).*: \w+`},
	} {
		for _, args := range lack.commands {
			t.Run(lack.name+"/"+strings.Join(args, " "), func(t *testing.T) {
				cmd := w.elbsyncWithin(20*time.Second, args...)
				cmd.Env = append(cmd.Env, lack.variables...)
				r := finish(t, cmd)
				assert.Equal(t, lack.code, r.code)
				assert.Empty(t, r.stdout)
				assert.Regexp(t, `^elbsync: .*`+lack.line+`.*\n$`, r.stderr)
			})
		}
	}
}
