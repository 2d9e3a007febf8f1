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
