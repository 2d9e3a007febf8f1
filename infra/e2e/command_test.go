//go:build e2e

package e2e_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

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
	w.HoldMessages()
	w.boot(ids...)
	queued, err := w.SQS.ReceiveMessage(w.ctx, &sqs.ReceiveMessageInput{QueueUrl: &w.Stack.InstancesQueue})
	require.NoError(t, err)
	require.Len(t, queued.Messages, 1)
	require.NoError(t, w.Purge(w.ctx))
	w.send(w.Stack.DeadLetterQueue, *queued.Messages[0].Body)
	w.ReleaseMessages()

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

func TestExplainTakesAnAddressOrAName(t *testing.T) {
	w := newWorld(t)
	member := w.launch(1, tags{"role": "web", "Name": "web-1"})[0]
	nearMiss := w.launch(1, tags{"role": "Web", "Name": "web-2"})[0]
	w.serving([]string{member}, 80)

	for _, term := range []string{*w.describe(member).PrivateIpAddress, "web-1"} {
		output := succeed(t, w.elbsync("explain", term))
		assert.Regexp(t, member+`.*web-1.*\n +in +web.*healthy`, output, term)
		assert.NotContains(t, output, nearMiss, term)
	}
	for _, term := range []string{*w.describe(nearMiss).PrivateIpAddress, "web-2"} {
		assert.Regexp(t, nearMiss+`.*web-2.*\n +near miss .*TagMismatch`, succeed(t, w.elbsync("explain", term)), term)
	}
	// EC2 would take the star for a wildcard.
	for _, term := range []string{"10.0.255.1", "web-3", "web-*"} {
		r := finish(t, w.elbsync("explain", term))
		assert.Equal(t, exitUnknown, r.code, "%s: %+v", term, r)
		assert.Contains(t, r.stderr, term)
	}
}

func TestReadOnlyOperatorNeedsOnlyTheSweepFunction(t *testing.T) {
	const reader = "reader"
	w := newWorld(t)
	ids := w.launch(2, web)
	w.serving(ids, 80)
	w.sweep()
	// The event of this instance waits, so that there is something to plan.
	w.HoldMessages()
	waiting := w.launch(1, web)[0]
	w.LimitInvoke(reader, settings.Sweep)
	w.ForgetCalls()

	for command, want := range map[string]string{
		"status":            `TCP 80 .* 2/3 healthy`,
		"status web":        waiting + `:80 +not registered`,
		"explain " + ids[0]: `in +web.*healthy`,
		"plan":              `RegisterTargets .*` + waiting,
		"plan web":          `RegisterTargets .*` + waiting,
		"history web":       `RegisterTargets .*` + ids[0],
		"history " + ids[0]: `RegisterTargets .*` + ids[0],
		"doctor":            `^(ok .*\n)+$`,
	} {
		assert.Regexp(t, want, succeed(t, w.elbsyncAs(reader, strings.Fields(command)...)), command)
	}
	for _, command := range []string{"replay web", "drain " + ids[0], "pause"} {
		r := finish(t, w.elbsyncAs(reader, strings.Fields(command)...))
		assert.Equal(t, exitFailed, r.code, "%s: %+v", command, r)
		assert.Contains(t, r.stderr, "lambda:InvokeFunction", command)
	}
	assert.Empty(t, w.elbWrites())
	assert.Len(t, w.describe(ids[0]).Tags, len(web), "the reader's drain set a tag")
}

func TestCommandSaysWhatIsMissingInOneLine(t *testing.T) {
	w := newWorld(t)
	naming := [][]string{
		{"status", "nosuch"}, {"plan", "nosuch"}, {"replay", "nosuch"}, {"wait", "nosuch"}, {"history", "nosuch"},
		{"explain", exampleInstance}, {"drain", exampleInstance}, {"undrain", exampleInstance},
	}
	all := append([][]string{{"doctor"}, {"pause"}, {"resume"}, {"replay", "--dead-letters"}}, naming...)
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
		{"stack", all, []string{"AWS_REGION=eu-west-1"}, exitFailed, `no stack Elbsync in eu-west-1: deploy it, or choose another --region`},
		{"name", naming, nil, exitUnknown, `(nosuch|` + exampleInstance + `).*: \w+`},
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
