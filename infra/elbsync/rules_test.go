package elbsync

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type ruleProperties struct {
	State, ScheduleExpression string
	EventPattern              pattern
	Targets                   []struct {
		Arn, Input       string
		InputPath        string
		DeadLetterConfig struct{ Arn string }
	}
}

// router returns a function that names the queue of each rule that an event matches.
func router(t *testing.T) func(event []byte) []string {
	t.Helper()
	rules := allOf[ruleProperties](t, synthesized(t, "default"), "AWS::Events::Rule")
	return func(event []byte) (queues []string) {
		fields := decode[pattern](t, event)
		for _, rule := range rules {
			if rule.EventPattern != nil && matches(t, rule.EventPattern, fields) {
				queues = append(queues, strings.TrimPrefix(rule.Targets[0].Arn, testARN("sqs", "elbsync-")))
			}
		}
		return queues
	}
}

// matches is the part of EventBridge's matching that the stack uses. It visits the whole
// pattern, and fails the test on any operator that it does not know.
func matches(t *testing.T, want, event pattern) bool {
	t.Helper()
	all := true
	for key, node := range want {
		require.False(t, strings.ContainsAny(key, "$."), "teach the test the key %s", key)
		value, present := event[key]
		if nested, ok := node.(pattern); ok {
			inner, _ := value.(pattern)
			all = matches(t, nested, inner) && all
			continue
		}
		require.IsType(t, []any{}, node, key)
		some := false
		for _, alternative := range node.([]any) {
			some = matchesLeaf(t, alternative, value, present) || some
		}
		all = all && some
	}
	return all
}

func matchesLeaf(t *testing.T, alternative, value any, present bool) bool {
	t.Helper()
	if literal, ok := alternative.(string); ok {
		return value == literal
	}
	operator, _ := alternative.(pattern)
	require.Len(t, operator, 1)
	if exists, ok := operator["exists"].(bool); ok {
		return present == exists
	}
	excluded, ok := operator["anything-but"].([]any)
	require.True(t, ok, "teach the test the operator %v", operator)
	return present && !slices.Contains(excluded, value)
}

func TestSampleEventsReachTheirQueue(t *testing.T) {
	route := router(t)
	routed := map[string]bool{}
	for files, want := range map[string][]string{
		"instance-spot-warning.json": {"urgent"},
		"instance-[^s]*.json":        {"instances"},
		"instance-stopping.json":     {"instances"},
		"auto-scaling-*.json":        {"urgent"},
		"balancer-*.json":            {"balancers"},
		"ignored/*.json":             nil,
	} {
		for _, path := range glob(t, filepath.Join("../../events", files)) {
			assert.Equal(t, want, route(readFile(t, path)), path)
			routed[path] = true
		}
	}
	for _, path := range glob(t, "../../events/*.json") {
		if payload := readFile(t, path); !routed[path] && payload[0] == '{' {
			assert.Empty(t, route(payload), "the name of %s must say which queue it is for", path)
		}
	}
}

func TestCloudTrailRuleTakesOnlyOthersSuccessfulCalls(t *testing.T) {
	route := router(t)
	role := func(name string) string {
		return `"userIdentity": {"sessionContext": {"sessionIssuer": {"arn": "arn:aws:iam::123456789012:role/` + name + `"}}}`
	}
	for detail, want := range map[string][]string{
		role("terraform"):                     {"balancers"},
		`"userIdentity": {"type": "IAMUser"}`: {"balancers"},
		`"userIdentity": {"type": "Root", "sessionContext": {"sessionIssuer": {}}}`: {"balancers"},
		role("elbsync-register"):                            nil,
		role("elbsync-reconcile"):                           nil,
		role("terraform") + `, "errorCode": "AccessDenied"`: nil,
	} {
		assert.Equal(t, want, route([]byte(`{"source": "aws.elasticloadbalancing", "detail-type": "AWS API Call via CloudTrail",
			"detail": {"eventSource": "elasticloadbalancing.amazonaws.com", "eventName": "DeregisterTargets", `+detail+`}}`)), detail)
	}
}

func TestRulesMayDeliverAndDeadLetter(t *testing.T) {
	tpl := synthesized(t, "default")
	queues := map[string]policy{}
	for id := range allOf[struct{}](t, tpl, "AWS::SQS::Queue") {
		queues[testARN("sqs", "elbsync-"+strings.ToLower(id))] = queuePolicy(t, tpl, id)
	}
	for id, rule := range allOf[ruleProperties](t, tpl, "AWS::Events::Rule") {
		assert.Equal(t, "ENABLED", rule.State, id)
		require.Len(t, rule.Targets, 1, id)
		if rule.EventPattern == nil {
			continue
		}
		target := rule.Targets[0]
		assert.Empty(t, target.Input+target.InputPath, "%s must send the whole event", id)
		assert.Equal(t, testARN("sqs", "elbsync-deadletters"), target.DeadLetterConfig.Arn, id)
		for _, queue := range []string{target.Arn, target.DeadLetterConfig.Arn} {
			from := func(rule string) request {
				return request{"sqs:SendMessage", queue, map[string][]string{"aws:SourceArn": {testARN("events", "rule/"+rule)}}}
			}
			granting := queues[queue].granting(t, from("elbsync-"+strings.ToLower(id)))
			require.Len(t, granting, 1, "%s to %s", id, queue)
			assert.Equal(t, map[string]string{"Service": "events.amazonaws.com"}, granting[0].Principal)
			assert.False(t, queues[queue].allows(t, from("someone-else")))
		}
	}
}

func TestSweepSchedule(t *testing.T) {
	for configuration, want := range map[string]string{"default": "rate(5 minutes)", "custom": "rate(1 minute)"} {
		tpl := synthesized(t, configuration)
		rule := properties[ruleProperties](t, tpl, "SweepSchedule")
		assert.Equal(t, want, rule.ScheduleExpression)
		assert.Equal(t, testARN("lambda", "function:elbsync-sweep"), rule.Targets[0].Arn)
		assert.Equal(t, "{}", rule.Targets[0].Input)
		assert.Equal(t, testARN("events", "rule/elbsync-sweepschedule"),
			properties[struct{ SourceArn string }](t, tpl, "SweepFunctionSchedule").SourceArn)
	}
}
