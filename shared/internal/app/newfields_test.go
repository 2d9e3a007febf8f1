package app_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

func TestANewFieldInAnAWSEventIsNoDeadLetter(t *testing.T) {
	const added = `"forced":true,"forceDelete":false,"dryRunId":"a1","status":"ACTIVE",`
	addFields := strings.NewReplacer(
		`"detail":{`, added+`"detail":{`+added,
		`"requestParameters":{`, `"requestParameters":{`+added,
	)
	w := newWorld(t)
	// Each event reaches its queue only with the new fields.
	w.Deliver = func(awssim.Event) []time.Duration { return nil }
	w.OnEvent = func(e awssim.Event, queue *awssim.Queue) {
		if queue != nil {
			body := addFields.Replace(string(e.JSON))
			assert.Contains(t, body, added)
			queue.Send(body)
		}
	}
	w.balancer("api", nil)
	w.settle()
	require.Len(t, w.AWS.Groups(), 1)
	id := w.instance("web")
	w.Run(10 * time.Second)
	assert.Equal(t, []string{id}, w.registered())

	require.NoError(t, w.AWS.WarnSpot(id))
	w.Run(10 * time.Second)
	assert.Empty(t, w.registered())
	assert.Zero(t, w.AWS.DeadLetters.Len())
}
