//go:build e2e

package e2e_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

// onTerminal is Python that runs its arguments on a pseudo-terminal, and types its standard input there.
const onTerminal = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))"

// The deployments only prepare a change set, so the shared stack stays as it is.
func TestMakeDeployShowsChangedSettingsAndAsks(t *testing.T) {
	w, assembly, stack := newWorld(t), t.TempDir(), new(settings.StackName)
	const changed = `elbsync:mode +sync +observe`
	makeDeploy := func(args string) []string {
		return []string{"deploy", "ARGS=--method prepare-change-set --require-approval never --change-set-name review " + args}
	}
	answering := func(answer, args string) *exec.Cmd {
		cmd := w.in(checkout, installed(t, "ELBSYNC_PYTHON"), append([]string{"-c", onTerminal, "make"}, makeDeploy(args)...)...)
		cmd.Env, cmd.Stdin = append(cmd.Env, "CI=false"), strings.NewReader(answer+"\n")
		return cmd
	}
	// wentOn tells whether the change set was made, and deletes it.
	wentOn := func() bool {
		listed, err := w.CloudFormation.ListChangeSets(w.ctx, &cloudformation.ListChangeSetsInput{StackName: stack})
		require.NoError(t, err)
		w.ok(w.CloudFormation.DeleteChangeSet(w.ctx, &cloudformation.DeleteChangeSetInput{StackName: stack, ChangeSetName: new("review")}))
		return slices.ContainsFunc(listed.Summaries, func(made types.ChangeSetSummary) bool { return *made.ChangeSetName == "review" })
	}

	refused := finish(t, answering("n", strings.Join(w.Context(), " ")+" -c elbsync:mode=observe --output "+assembly))
	assert.NotZero(t, refused.code)
	assert.Regexp(t, `NEW\s+`+changed+`\s+elbsync will STOP WRITING`, refused.stdout, "no other setting differs")
	assert.Contains(t, refused.stdout, "Deploy? [y/N]")
	require.False(t, wentOn())

	assert.Contains(t, succeed(t, answering("y", "--app "+assembly)), "Deploy? [y/N]")
	require.True(t, wentOn())

	pipeline := finish(t, w.in(checkout, "make", makeDeploy("--app "+assembly)...))
	require.Zero(t, pipeline.code, pipeline.stderr)
	assert.Regexp(t, changed, pipeline.stderr)
	assert.NotContains(t, pipeline.stderr, "Deploy?")
	require.True(t, wentOn())
}
