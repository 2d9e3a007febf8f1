package elbsync

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

const queueURL = "https://sqs.us-east-1.amazonaws.com/123456789012/elbsync-"

func TestOutputs(t *testing.T) {
	got, manual := map[string]string{}, string(readFile(t, "../../docs/deploying.md"))
	for name, output := range synthesized(t, "default").Outputs {
		got[name] = output.Value
		assert.Contains(t, manual, "`"+name+"`")
	}
	assert.Equal(t, map[string]string{
		"RegisterFunction":      "elbsync-register",
		"ReconcileFunction":     "elbsync-reconcile",
		"SweepFunction":         "elbsync-sweep",
		"ReadinessStateMachine": testARN("states", "stateMachine:elbsync-readiness"),
		"UrgentQueue":           queueURL + "urgent",
		"DeadLetterQueue":       queueURL + "deadletters",
		"StateTable":            "elbsync-state",
		"LogGroups":             "elbsync-register,elbsync-reconcile",
		"Settings": `{"add-ons":"","alarm-topic":"","architecture":"arm64","auto-scaling":"on","copy-tags":"","dns-mode":"authoritative",` +
			`"dns-poll-interval":"10s","dns-resolver":"","dns-settle":"2m","dns-timeout":"30m","hosted-zones":"","kms-key":"","log-retention":"30",` +
			`"mode":"sync","permissions-boundary":"","security-group-ids":"","subnet-ids":"","sweep-interval":"5m","vpc-id":""}`,
	}, got)
}

func TestFunctions(t *testing.T) {
	tpl := synthesized(t, "default")
	assert.Len(t, allOf[functionProperties](t, tpl, "AWS::Lambda::Function"), 4, "a custom resource has crept in")
	for _, name := range functionNames {
		function := functionOf(t, tpl, name)
		assert.Equal(t, "provided.al2023", function.Runtime)
		assert.Equal(t, "bootstrap", function.Handler)
		assert.Equal(t, []string{"arm64"}, function.Architectures)
		assert.Equal(t, name.Size().MemoryMB, function.MemorySize)
		assert.EqualValues(t, name.Size().Timeout.Seconds(), function.Timeout)
		assert.Equal(t, "arn:aws:iam::123456789012:role/elbsync-"+string(name), function.Role)
		assert.Nil(t, function.VpcConfig)

		want := settings.Default()
		want.Partition, want.Region, want.Account, want.Table = "aws", testRegion, testAccount, "elbsync-state"
		want.InstancesQueue, want.BalancersQueue = queueURL+"instances", queueURL+"balancers"
		want.UrgentQueue, want.DeadLetterQueue = queueURL+"urgent", queueURL+"deadletters"
		if name == settings.Reconcile {
			want.StateMachine = tpl.Outputs["ReadinessStateMachine"].Value
		}
		assert.Equal(t, want, toldTo(t, tpl, name))
	}
}

func TestContextReachesTheStack(t *testing.T) {
	assert.Equal(t, api.ModeObserve, toldTo(t, synthesized(t, "observe"), settings.Register).Mode)

	tpl := synthesized(t, "custom")
	assert.Equal(t, []string{"x86_64"}, functionOf(t, tpl, settings.Sweep).Architectures)
	assert.Equal(t, time.Minute, toldTo(t, tpl, settings.Sweep).SweepInterval.Duration)
	assert.JSONEq(t, `{"mode":"resolver","resolver":"10.0.0.2:53","pollInterval":"5s","settle":"1m30s","timeout":"1h0m0s"}`,
		mustJSON(toldTo(t, tpl, settings.DNSCheck).DNS))
}

func TestAssemblyDeploysAnywhere(t *testing.T) {
	for configuration := range configurations {
		manifest := decode[struct {
			Missing   []json.RawMessage
			Artifacts map[string]struct{ Environment string }
		}](t, readFile(t, filepath.Join(synthesized(t, configuration).assembly, "manifest.json")))
		assert.Empty(t, manifest.Missing, "synth would need credentials")
		assert.Equal(t, "aws://unknown-account/unknown-region", manifest.Artifacts["Elbsync"].Environment)
	}
}

func TestQueues(t *testing.T) {
	tpl := synthesized(t, "default")
	type queue struct {
		SqsManagedSseEnabled, FifoQueue           bool
		MessageRetentionPeriod, VisibilityTimeout int
		RedrivePolicy                             struct {
			DeadLetterTargetArn string
			MaxReceiveCount     int
		}
	}
	// Every queue takes messages from one of these rules.
	rules := lo.Map([]string{"spotwarning", "instancestate", "balancertags"}, func(name string, _ int) string {
		return testARN("events", "rule/elbsync-"+name)
	})
	for id, q := range allOf[queue](t, tpl, "AWS::SQS::Queue") {
		assert.True(t, q.SqsManagedSseEnabled, id)
		assert.False(t, q.FifoQueue, id)
		send := func(secure string) request {
			return request{"sqs:SendMessage", testARN("sqs", "elbsync-"+strings.ToLower(id)), map[string][]string{
				"aws:SecureTransport": {secure}, "aws:SourceArn": rules,
			}}
		}
		assert.True(t, queuePolicy(t, tpl, id).allows(t, send("true")), "%s takes nothing from these rules", id)
		assert.False(t, queuePolicy(t, tpl, id).allows(t, send("false")), "%s takes plain HTTP", id)
	}
	assert.Equal(t, 14*24*3600, properties[queue](t, tpl, "DeadLetters").MessageRetentionPeriod)

	for id, name := range map[string]settings.Function{"Urgent": settings.Register, "Instances": settings.Register, "Balancers": settings.Reconcile} {
		q, size, mapping := properties[queue](t, tpl, id), name.Size(), title(name)+"FunctionQueue"
		if id == "Urgent" {
			size.Concurrency, mapping = settings.UrgentConcurrency, "RegisterFunctionUrgentQueue"
		}
		assert.Equal(t, testARN("sqs", "elbsync-deadletters"), q.RedrivePolicy.DeadLetterTargetArn)
		assert.Equal(t, size.MaxReceives, q.RedrivePolicy.MaxReceiveCount)
		assert.Greater(t, q.VisibilityTimeout, functionOf(t, tpl, name).Timeout)
		assert.Greater(t, q.MessageRetentionPeriod, 900+size.MaxReceives*q.VisibilityTimeout, "a message could expire in silence")
		assert.JSONEq(t, mustJSON(map[string]any{
			"EventSourceArn":        testARN("sqs", "elbsync-"+strings.ToLower(id)),
			"FunctionName":          "elbsync-" + name,
			"BatchSize":             size.BatchSize,
			"FunctionResponseTypes": []string{"ReportBatchItemFailures"},
			"ScalingConfig":         map[string]int{"MaximumConcurrency": size.Concurrency},
		}), string(tpl.Resources[mapping].Properties))
	}
}

func TestTable(t *testing.T) {
	assert.JSONEq(t, `{
		"BillingMode": "PAY_PER_REQUEST",
		"AttributeDefinitions": [
			{"AttributeName": "pk", "AttributeType": "S"},
			{"AttributeName": "sk", "AttributeType": "S"},
			{"AttributeName": "instance", "AttributeType": "S"}
		],
		"KeySchema": [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
		"GlobalSecondaryIndexes": [{
			"IndexName": "by-instance",
			"KeySchema": [{"AttributeName": "instance", "KeyType": "HASH"}],
			"Projection": {"ProjectionType": "KEYS_ONLY"}
		}],
		"PointInTimeRecoverySpecification": {"PointInTimeRecoveryEnabled": true},
		"TimeToLiveSpecification": {"AttributeName": "expires", "Enabled": true}
	}`, string(synthesized(t, "default").Resources["State"].Properties))
}

func TestDestroyLeavesNothingBehind(t *testing.T) {
	for configuration := range configurations {
		tpl := synthesized(t, configuration)
		for id, r := range tpl.Resources {
			assert.Contains(t, []string{"", "Delete"}, r.DeletionPolicy, id)
		}
		for _, name := range functionNames {
			group := "elbsync-" + string(name)
			assert.Equal(t, group, functionOf(t, tpl, name).LoggingConfig.LogGroup)
			assert.Equal(t, lo.Ternary(configuration == "custom", 365, 30), properties[struct{ RetentionInDays int }](t, tpl, title(name)+"Logs").RetentionInDays)
			role, stream := policyOf(t, tpl, name), testARN("logs", "log-group:"+group+":log-stream:1")
			assert.True(t, role.allows(t, request{action: "logs:PutLogEvents", resource: stream}))
			assert.False(t, role.allows(t, request{action: "logs:CreateLogGroup", resource: stream}))
		}
	}
}

func TestReadinessMachine(t *testing.T) {
	tpl := synthesized(t, "default")
	machine := properties[struct{ DefinitionString, StateMachineType string }](t, tpl, "ReadinessMachine")
	assert.Equal(t, "STANDARD", machine.StateMachineType)
	check := decode[struct {
		States map[string]struct {
			Resource string
			Retry    []struct {
				ErrorEquals                                                []string
				IntervalSeconds, BackoffRate, MaxDelaySeconds, MaxAttempts int
			}
		}
	}](t, []byte(machine.DefinitionString)).States["Check"]
	assert.Equal(t, testARN("lambda", "function:elbsync-dnscheck"), check.Resource)
	assert.True(t, policyOf(t, tpl, "readiness").allows(t, request{action: "lambda:InvokeFunction", resource: check.Resource}))

	require.Len(t, check.Retry, 1)
	retry := check.Retry[0]
	assert.Equal(t, []string{"States.ALL"}, retry.ErrorEquals)
	waited, delay := 0, retry.IntervalSeconds
	for range retry.MaxAttempts {
		waited += delay
		delay = min(delay*retry.BackoffRate, retry.MaxDelaySeconds)
	}
	assert.Greater(t, waited, 15*60, "the retries must outlast a 15-minute outage")
}
