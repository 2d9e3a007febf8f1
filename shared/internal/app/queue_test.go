package app_test

import (
	"encoding/json"
	"strings"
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

func TestOtherPeoplesResourcesCostNoCall(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	id := w.instance("database")
	w.settle()

	group, err := w.AWS.CreateGroup(awssim.Group{Name: "theirs", Shape: awssim.Shape{Protocol: "TCP", Port: 80}})
	require.NoError(t, err)
	require.NoError(t, w.AWS.Register(group.ARN, awssim.TargetID{ID: id}))
	require.NoError(t, w.AWS.Tag(group.ARN, map[string]string{"team": "a"}))
	require.NoError(t, w.AWS.DeleteGroup(group.ARN))
	w.Run(time.Minute)
	assert.NotZero(t, w.calls("table"), "the events did arrive")
	assert.Zero(t, w.calls("elb"))
}

func TestADenialOnADeletedGroupIsNoProblem(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.settle()
	w.HoldEvents()
	require.NoError(t, w.AWS.DeleteBalancer(arn))
	w.Run(time.Minute)
	require.NoError(t, w.AWS.DeleteGroup(w.AWS.Groups()[0].ARN))
	w.AWS.Inject(awssim.Rule{Fault: awssim.Denied, Calls: "RegisterTargets"})

	w.AWS.InstancesQueue.Send(`{"instances":["` + w.instance("web") + `"]}`)
	w.Run(5 * time.Second)
	assert.NotZero(t, w.calls("RegisterTargets"))
	assert.Empty(t, w.ask(api.Request{Status: true}).Problems)
}

func TestLogsHaveOneLinePerChangeAndEmbeddedMetrics(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", map[string]string{api.TagListener + "443": ""})
	w.settle()
	w.log.Reset()
	id := w.instance("web")
	w.settle()

	type line struct {
		Msg, Action, Detail        string
		Changes, EventToRegistered []float64
		AWS                        struct{ CloudWatchMetrics json.RawMessage } `json:"_aws"`
	}
	var changes []string
	var metrics line
	for text := range strings.Lines(w.log.String()) {
		var l line
		require.NoError(t, json.Unmarshal([]byte(text), &l))
		switch l.Msg {
		case "change":
			changes = append(changes, l.Action+" "+l.Detail)
		case "metrics":
			metrics = l
		}
	}
	assert.ElementsMatch(t, []string{"RegisterTargets " + id + ":80", "RegisterTargets " + id + ":443"}, changes)
	assert.Equal(t, []float64{2}, metrics.Changes)
	require.Len(t, metrics.EventToRegistered, 1)
	assert.Positive(t, metrics.EventToRegistered[0])
	assert.JSONEq(t, `[{"Namespace":"elbsync","Dimensions":[[]],"Metrics":[
		{"Name":"Changes","Unit":"Count"},{"Name":"EventToRegistered","Unit":"Seconds"}]}]`, string(metrics.AWS.CloudWatchMetrics))
}

func TestTheSweepChecksWhatItKnowsThoughDiscoveryFails(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	w.settle()
	w.HoldEvents()
	id := w.instance("web")
	w.AWS.Inject(awssim.Rule{Fault: awssim.Hang, Calls: "tagging"})

	_, err := w.Replay(settings.Sweep, []byte(`{}`))
	require.ErrorContains(t, err, "tagging.us-east-1.amazonaws.com")
	w.settle()
	assert.Equal(t, []string{id}, w.registered())
	assert.Zero(t, w.ask(api.Request{Status: true}).Sweep.LastRun, "it does not count as alive")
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

func TestOnlyABacklogWidensTheRead(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	w.settle()
	for range 3 { // each arrives just after the one before is done
		w.instance("web")
		w.Run(1500 * time.Millisecond)
	}
	assert.Equal(t, 3, w.calls("RegisterTargets"))
	assert.Equal(t, 6, w.calls("ec2"))
}

func TestAWaitThatNeverEndsBecomesAProblem(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", nil)
	w.instance("web")
	w.settle()
	require.NoError(t, w.AWS.Tag(arn, map[string]string{api.TagListener + "80": "target-port=8080 health-interval=300"}))
	w.Sweeping = true
	for i := range 9 { // there is always a new target that is still being checked
		w.instance("web")
		w.Run(4 * time.Minute)
		if i == 5 {
			assert.Empty(t, w.ask(api.Request{Status: true}).Problems)
		}
	}
	assert.Equal(t, []api.Reason{api.Waiting}, reasons(w.ask(api.Request{Status: true}).Problems))

	w.Run(20 * time.Minute)
	assert.Empty(t, w.ask(api.Request{Status: true}).Problems)
}

func TestWhatWasAddedToAClassicNamesakeStaysOurs(t *testing.T) {
	w := newWorld(t)
	classic := awssim.Balancer{Name: "old", Kind: api.KindClassic, Tags: map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web"}}
	first, err := w.AWS.CreateBalancer(classic)
	require.NoError(t, err)
	w.settle()
	w.AWS.Quiet = true
	require.NoError(t, w.AWS.DeleteBalancer(first.ARN))
	classic.Tags = map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "next", api.TagMinHealthy: "0"}
	_, err = w.AWS.CreateBalancer(classic)
	require.NoError(t, err)
	w.AWS.Quiet = false

	w.instance("web")
	w.settle()
	require.Len(t, w.AWS.Targets(first.ARN), 1, "register follows the deleted one's selector")
	w.ask(api.Request{LoadBalancers: []string{"old"}})
	w.settle()
	assert.Empty(t, w.AWS.Targets(first.ARN))
}

func TestASpotWarningThatKeepsFailingReachesItsAlarmAndOutlastsTheOutage(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	id := w.instance("web")
	w.settle()
	w.AWS.Inject(awssim.Rule{Fault: awssim.ServerError, Calls: "elb", For: 90 * time.Second})
	require.NoError(t, w.AWS.WarnSpot(id))
	w.Run(55 * time.Second)
	assert.NotContains(t, w.log.String(), settings.MetricLateWarnings)
	w.Run(45 * time.Second)
	assert.Contains(t, w.log.String(), `"LateWarnings":[1]`)
	assert.Empty(t, w.registered())
}
