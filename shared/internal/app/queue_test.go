package app_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestAnUnreadableMessageIsADeadLetterAndFailsNoOther(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	w.settle()
	w.HoldEvents()
	id := w.instance("web")
	w.AWS.InstancesQueue.Send(`{"hello": "wörld"}`)
	w.ReleaseEvents()
	w.Run(10 * time.Second)

	assert.Equal(t, []string{id}, w.registered())
	letters := w.AWS.DeadLetters.Messages()
	require.Len(t, letters, 1)
	assert.JSONEq(t, `{"hello": "wörld"}`, letters[0].Body)
	assert.Contains(t, letters[0].Attributes[settings.DeadLetterCause], "hello")
	assert.Zero(t, w.AWS.InstancesQueue.Len())
}

func TestRetriesOutlastAnOutageAndThenGiveUp(t *testing.T) {
	for outage, dead := range map[time.Duration]int{15 * time.Minute: 0, 2 * time.Hour: 1} {
		w := newWorld(t)
		w.balancer("api", nil)
		w.settle()
		w.HoldEvents()
		w.AWS.Inject(awssim.Rule{Fault: awssim.ServerError, Calls: "elb", For: outage})
		w.AWS.InstancesQueue.Send(`{"instances":["` + w.instance("web") + `"]}`)
		w.Run(outage + 2*time.Minute)
		assert.Equal(t, dead, w.AWS.DeadLetters.Len())
		assert.Len(t, w.registered(), 1-dead)
		assert.Contains(t, w.log.String(), `"Retries":[1]`, "the alarm hears of it meanwhile")
	}
}

// A pass has read the instance as wanted and has written nothing yet when the change is announced.
func TestAChangeIsNotLostToAPassUnderWay(t *testing.T) {
	for name, change := range map[string]func(*awssim.AWS, string) error{
		"drain": func(a *awssim.AWS, id string) error { return a.Tag(id, map[string]string{api.TagDrain: "true"}) },
		"spot":  (*awssim.AWS).WarnSpot,
		"retag": func(a *awssim.AWS, id string) error { return a.Tag(id, nil, "role") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.balancer("api", nil)
			w.settle()
			id, changed := w.instance("web"), false
			w.AWS.LatencyOf = func(call *awssim.Call) time.Duration {
				if call.Is("BatchWriteItem") && !changed {
					changed = true
					require.NoError(t, change(w.AWS, id))
					return 4 * time.Second
				}
				return 50 * time.Millisecond
			}
			w.Run(15 * time.Second)
			assert.Equal(t, 1, w.calls("RegisterTargets"))
			assert.Empty(t, w.registered())
		})
	}
}

func TestAnEventAboutAGroupIsRetriedAfterTheGroupLeftTheCatalog(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.settle()
	w.AWS.Quiet = true
	require.NoError(t, w.AWS.DeleteListener(w.AWS.Listeners(arn)[0].ARN))
	w.Run(time.Minute)
	w.AWS.Quiet = false
	w.AWS.Inject(awssim.Rule{Fault: awssim.Throttle, Calls: "CreateListener", For: 30 * time.Second})

	require.NoError(t, w.AWS.DeleteGroup(w.AWS.Groups()[0].ARN))
	w.settle()
	assert.Len(t, w.AWS.Listeners(arn), 1)
}
