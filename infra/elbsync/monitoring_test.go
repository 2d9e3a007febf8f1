package elbsync

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/settings"
)

func TestAlarmsAndDashboard(t *testing.T) {
	type alarmProperties struct {
		AlarmName, MetricName, TreatMissingData string
		AlarmActions                            []string
		Period                                  int
	}
	const kind = "AWS::CloudWatch::Alarm"
	for id, a := range allOf[alarmProperties](t, synthesized(t, "default"), kind) {
		assert.Empty(t, a.AlarmActions, id)
	}
	tpl, manual := synthesized(t, "custom"), string(readFile(t, "../../docs/monitoring.md"))
	dashboard := properties[struct{ DashboardName, DashboardBody string }](t, tpl, "Dashboard")
	assert.Equal(t, "elbsync-us-east-1", dashboard.DashboardName)
	assert.True(t, json.Valid([]byte(dashboard.DashboardBody)))

	byName := map[string]alarmProperties{}
	for _, a := range allOf[alarmProperties](t, tpl, kind) {
		byName[a.AlarmName] = a
		assert.Equal(t, []string{testTopic}, a.AlarmActions)
		assert.Contains(t, dashboard.DashboardBody, testARN("cloudwatch", "alarm:"+a.AlarmName))
		assert.Contains(t, manual, "`"+a.AlarmName+"`")
	}
	assert.Equal(t, []string{
		"elbsync-balancers-queue-age", "elbsync-dead-letters", "elbsync-failed-readiness", "elbsync-failing-work",
		"elbsync-instances-queue-age", "elbsync-late-spot-warnings", "elbsync-paused",
		"elbsync-silent-sweep", "elbsync-standing-problems", "elbsync-urgent-queue-age",
	}, slices.Sorted(maps.Keys(byName)))
	assert.Equal(t, alarmProperties{"elbsync-silent-sweep", settings.MetricSweeps, "breaching", []string{testTopic}, 60},
		byName["elbsync-silent-sweep"])

	for _, metric := range []string{
		settings.MetricEventToRegistered, settings.MetricChanges, settings.MetricNewProblems, settings.MetricStandingProblems,
		settings.MetricThrottles, settings.MetricRetries, settings.MetricTimeToReady, settings.MetricSweeps,
	} {
		assert.Contains(t, dashboard.DashboardBody, `["elbsync","`+metric+`"`)
		assert.Contains(t, manual, "`"+metric+"`")
	}
}

func TestEveryAlarmPointsToItsCure(t *testing.T) {
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(string(readFile(t, "../../docs/on-call.md")), -1) {
		anchors = append(anchors, strings.ToLower(strings.ReplaceAll(heading[1], " ", "-")))
	}
	for id, a := range allOf[struct{ AlarmDescription string }](t, synthesized(t, "add-ons"), "AWS::CloudWatch::Alarm") {
		_, anchor, _ := strings.Cut(a.AlarmDescription, "docs/on-call.md#")
		assert.Contains(t, anchors, strings.TrimSuffix(anchor, ")"), id)
	}
}

// Between two sweeps the metric is missing, and that must neither clear the alarm nor raise it.
func TestThePausedAlarmFollowsTheLastSweepAtAnyInterval(t *testing.T) {
	type rule struct {
		MetricName, ComparisonOperator, TreatMissingData string
		Threshold, Period, EvaluationPeriods             int
	}
	for _, configuration := range []string{"default", "custom"} {
		assert.Equal(t, rule{settings.MetricPausedSeconds, "GreaterThanThreshold", "ignore", 3600, 60, 1},
			properties[rule](t, synthesized(t, configuration), "alarmpaused"))
	}
}
