//go:build e2e

package e2e_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	trailtypes "github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	logtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
)

// These test the corrections to moto's CloudWatch Logs, and CloudTrail's event history, which moto lacks.

var sampleLines = []string{
	`{"msg":"change","action":"RegisterTargets","detail":"i-1:80","instances":["i-1","i-2"],"took":3}`,
	`{"msg":"problem","reason":"Quota","message":"too many"}`,
	`panic: not JSON`,
	`{"msg":"change","action":"DeregisterTargets","detail":"i-2:80","instances":["i-2"],"took":5}`,
}

// createLogGroup writes the lines a second apart from a start, to two streams in turn.
func (w *world) createLogGroup(start time.Time, lines []string) string {
	w.t.Helper()
	group := "sample-" + w.vpc
	w.ok(w.Logs.CreateLogGroup(w.ctx, &cloudwatchlogs.CreateLogGroupInput{LogGroupName: &group}))
	streams := map[string][]logtypes.InputLogEvent{}
	for i, line := range lines {
		name := fmt.Sprint("stream-", i%2)
		streams[name] = append(streams[name], logtypes.InputLogEvent{Message: &line, Timestamp: new(start.UnixMilli() + int64(i)*1000)})
	}
	for name, events := range streams {
		w.ok(w.Logs.CreateLogStream(w.ctx, &cloudwatchlogs.CreateLogStreamInput{LogGroupName: &group, LogStreamName: &name}))
		w.ok(w.Logs.PutLogEvents(w.ctx, &cloudwatchlogs.PutLogEventsInput{LogGroupName: &group, LogStreamName: &name, LogEvents: events}))
	}
	return group
}

func TestMotoFiltersLogEvents(t *testing.T) {
	w := newWorld(t)
	group := w.createLogGroup(time.Now().Add(-time.Hour), sampleLines)
	for pattern, want := range map[string][]int{
		``:                                       {0, 1, 2, 3},
		`change "i-1"`:                           {0},
		`?Quota ?panic`:                          {1, 2},
		`change ?Quota`:                          {0, 3},
		`change -"i-1"`:                          {3},
		`%i-[23]:80%`:                            {3},
		`{ $.msg = "change" }`:                   {0, 3},
		`{ $.msg != change }`:                    {1},
		`{ $.action = "*gisterT*" }`:             {0, 3},
		`{ $.action = %^De% }`:                   {3},
		`{ $.instances[0] = "i-2" }`:             {3},
		`{ $.instances[*] = "i-2" }`:             {0, 3},
		`{ $.action NOT EXISTS }`:                {1},
		`{ $.took > 3 || $.reason = Quota }`:     {1, 3},
		`{ ($.took = 3 || $.a = b) && $.a = b }`: {},
	} {
		lines, err := w.filterLogs(&cloudwatchlogs.FilterLogEventsInput{LogGroupName: &group, FilterPattern: &pattern, Limit: new(int32(1))})
		require.NoError(t, err, pattern)
		assert.ElementsMatch(t, lo.Map(want, func(i, _ int) string { return sampleLines[i] }), lines, pattern)
	}

	oldestFirst, err := w.filterLogs(&cloudwatchlogs.FilterLogEventsInput{LogGroupName: &group})
	require.NoError(t, err)
	assert.Equal(t, sampleLines, oldestFirst)
	newestFirst, err := w.filterLogs(&cloudwatchlogs.FilterLogEventsInput{
		LogGroupIdentifier: &group, StartFromHead: new(false), StartTime: new(time.Now().Add(-2 * time.Hour).UnixMilli()), Limit: new(int32(3)),
	})
	require.NoError(t, err)
	assert.Equal(t, []string{sampleLines[3], sampleLines[2], sampleLines[1], sampleLines[0]}, newestFirst)

	for _, pattern := range []string{`{ $.msg = }`, `i-1:80`, `%(a|b)%`} {
		_, err := w.filterLogs(&cloudwatchlogs.FilterLogEventsInput{LogGroupName: &group, FilterPattern: &pattern})
		assert.ErrorAs(t, err, new(*logtypes.InvalidParameterException), pattern)
	}
}

func TestMotoAnswersLogsInsights(t *testing.T) {
	w := newWorld(t)
	start := time.Now().UTC().Add(-10 * time.Minute).Truncate(time.Minute)
	group := w.createLogGroup(start, sampleLines)
	minute := start.Format("2006-01-02 15:04:05.000")
	for query, want := range map[string][]row{
		`filter msg = "change" and detail like "i-1" | fields @timestamp, action`: {{"@timestamp": minute, "action": "RegisterTargets"}},
		`filter msg in ["change", "problem"] | fields coalesce(action, reason) as what | limit 2`: {
			{"what": "DeregisterTargets"}, {"what": "Quota"},
		},
		`fields msg | filter ispresent(took) | sort took asc | display instances.0`:                {{"instances.0": "i-1"}, {"instances.0": "i-2"}},
		`filter @message like /(?i)PANIC/ or not (took >= 3 or msg = 'problem') | fields @message`: {{"@message": sampleLines[2]}},
		`filter ispresent(msg) | stats count(*) as lines, sum(took) by msg | sort lines desc`: {
			{"msg": "change", "lines": "2", "sum(took)": "8"}, {"msg": "problem", "lines": "1"},
		},
		`stats latest(action) as last by bin(1m)`:         {{"bin(1m)": minute, "last": "DeregisterTargets"}},
		`filter msg = "change" | fields took | dedup msg`: {{"took": "5"}},
	} {
		rows, err := w.queryLogs(query, group)
		require.NoError(t, err, query)
		assert.Equal(t, want, rows, query)
	}
	for _, query := range []string{`filter msg =`, `parse @message "* *" as a, b`} {
		_, err := w.queryLogs(query, group)
		assert.ErrorAs(t, err, new(*logtypes.MalformedQueryException), query)
	}
}

func TestEventHistoryNamesEachCaller(t *testing.T) {
	w := newWorld(t)
	ids := w.launch(2, tags{"role": "batch"})
	w.ok(w.As("first.user").EC2.CreateTags(w.ctx, &ec2.CreateTagsInput{Resources: ids, Tags: tags{"team": "web"}.forEC2()}))
	w.ok(w.As("second").EC2.StopInstances(w.ctx, &ec2.StopInstancesInput{InstanceIds: ids[:1]}))
	w.terminate(ids[1])

	var events []trailtypes.Event
	pages := cloudtrail.NewLookupEventsPaginator(w.CloudTrail, &cloudtrail.LookupEventsInput{
		LookupAttributes: []trailtypes.LookupAttribute{{AttributeKey: trailtypes.LookupAttributeKeyResourceName, AttributeValue: &ids[0]}},
		StartTime:        new(time.Now().Add(-time.Hour)), MaxResults: new(int32(2)),
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(w.ctx)
		require.NoError(t, err)
		events = append(events, page.Events...)
	}
	require.Equal(t, []string{"StopInstances second", "CreateTags first.user", "RunInstances operator"},
		lo.Map(events, func(e trailtypes.Event, _ int) string { return *e.EventName + " " + *e.Username }))
	assert.WithinDuration(t, time.Now(), *events[0].EventTime, patience)
	assert.Contains(t, *events[0].CloudTrailEvent, `"arn":"`+localaws.UserARN("second")+`"`)
	assert.Contains(t, *events[0].CloudTrailEvent, `"instancesSet":{"items":[{"instanceId":"`+ids[0]+`"}]}`)
	assert.Contains(t, *events[1].CloudTrailEvent, `"tagSet":{"items":[{"key":"team","value":"web"}]}`)
}
