//go:build e2e

package e2e_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestSilentEndpointFailsAReplayByName(t *testing.T) {
	w := newWorld(t)
	b := w.serving(nil, 80)
	w.SetTimeout(settings.Reconcile, 20*time.Second)
	w.Inject(localaws.Fault{Effect: localaws.Hang, Service: localaws.ServiceELB})

	// Had the function not given up by itself, the error would be Lambda's own timeout.
	_, err := w.Invoke(w.ctx, settings.Reconcile, []byte(`{"loadBalancers": ["`+b.arn+`"]}`))
	var failed *localaws.FunctionError
	require.ErrorAs(t, err, &failed)
	assert.Contains(t, failed.Message, strings.TrimPrefix(w.Endpoint, "http://"))
	assert.Regexp(t, `(?i)elastic ?load ?balancing|\belb`, strings.ReplaceAll(failed.Message, b.arn, ""))
}

func TestSilentEndpointHasAQueuedEventRetried(t *testing.T) {
	w := newWorld(t)
	b := w.serving(nil, 80)
	w.Inject(localaws.Fault{Effect: localaws.Hang, Service: localaws.ServiceELB, Operation: "RegisterTargets", Times: 1})
	ids := w.launchPending(1, web)
	w.settle()

	w.boot(ids...)
	w.awaitServing(b, ids, 80)
	assert.Len(t, w.elbCalls("RegisterTargets"), 2)
	assert.Contains(t, w.log.String(), `"msg":"retry"`)
	w.requireConverged()
}

// Each of the three protocols words its refusal in its own way.
func TestThrottlingIsRiddenOut(t *testing.T) {
	w := newWorld(t)
	for _, service := range []string{localaws.ServiceEC2, localaws.ServiceELB, localaws.ServiceTable} {
		w.Inject(localaws.Fault{Effect: localaws.Throttle, Service: service, Times: 5})
	}
	w.serving(w.launch(1, web), 80)
	assert.Contains(t, w.log.String(), `"`+settings.MetricThrottles+`"`)
	assert.Empty(t, heard[api.Finding](w, api.EventProblem))
	w.requireConverged()
}

func TestFunctionKilledBetweenLedgerAndCallLosesNothing(t *testing.T) {
	w := newWorld(t)
	b := w.serving(nil, 80)
	ids := w.launchPending(1, web)
	w.settle()
	w.SetTimeout(settings.Register, timeoutForKills)
	w.Inject(localaws.Fault{Effect: localaws.Kill, Service: localaws.ServiceELB, Operation: "RegisterTargets", Times: 1})

	w.boot(ids...)
	eventually(w, "the function died", true, func() bool { return strings.Contains(w.log.String(), "Runtime exited") })
	require.Equal(t, 1, w.ledgerRows(ids[0]), "the intent was written before the call")
	require.Empty(t, w.health(w.listeners(b)[80]), "the call was never made")

	w.awaitServing(b, ids, 80)
	w.requireConverged()
}

func TestUnknownPayloadIsDeadLetteredWhole(t *testing.T) {
	w := newWorld(t)
	b := w.serving(nil, 80)
	bodies := []string{`{"colour": "grün", "sizes": [1, 2]}`, "not JSON <at> all"}

	// The good events share a batch with a bad one.
	w.HoldMessages()
	w.send(w.Stack.InstancesQueue, bodies[0])
	w.send(w.Stack.BalancersQueue, bodies[1])
	ids := w.launch(1, web)
	w.ReleaseMessages()
	w.settle()

	var dead []string
	for _, letter := range w.deadLetters() {
		dead = append(dead, *letter.Body)
		assert.NotEmpty(t, aws.ToString(letter.MessageAttributes[settings.DeadLetterCause].StringValue))
	}
	assert.ElementsMatch(t, bodies, dead)
	w.awaitServing(b, ids, 80)
}
