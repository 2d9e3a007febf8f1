package payload

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// newFields returns members that AWS might add, and that the checks on pasted input would refuse.
func newFields() []string {
	many := make([]string, MaxKeys+1)
	for i := range many {
		many[i] = fmt.Sprintf(`"field%d":1`, i)
	}
	return []string{
		`"forced":true`, `"forceDelete":false`, `"force":"NONE"`, `"dryRunId":"a1"`, `"status":"ACTIVE"`,
		`"status":{"code":1}`, `"explain":null`, strings.Join(many, ","),
	}
}

// deliveryOf is batchOf with the time that Lambda always gives.
func deliveryOf(t *testing.T, bodies ...string) string {
	t.Helper()
	return inside("attributes", `"SentTimestamp":"1772443800000"`, batchOf(t, bodies...))
}

// inside adds members to each object with the key.
func inside(key, members, payload string) string {
	payload = strings.ReplaceAll(payload, `"`+key+`": {`, `"`+key+`":{`)
	return strings.ReplaceAll(payload, `"`+key+`":{`, `"`+key+`":{`+members+",")
}

func messagesOf(t *testing.T, payload string) []Message {
	t.Helper()
	got, err := Parse([]byte(payload), home)
	require.NoError(t, err)
	require.NotEmpty(t, got.Batch)
	return got.Batch
}

func TestANewFieldInAQueuedEventChangesNothing(t *testing.T) {
	for _, name := range sampleNames(t) {
		if !strings.HasPrefix(name, "instance-") && !strings.HasPrefix(name, "balancer-") {
			continue
		}
		plain := sample(t, name)
		for _, field := range append(newFields(), `"dryRunAllowed":true`, `"body":"x"`, `"instances":[1]`) {
			for _, m := range messagesOf(t, deliveryOf(t,
				with(field, plain), inside("detail", field, plain), inside("requestParameters", field, plain))) {
				require.NoError(t, m.Err, "%s: %s", name, field)
				assert.Equal(t, replayOf(t, plain), m.Requests, "%s: %s", name, field)
			}
		}
	}
}

func TestANewFieldOfLambdasLeavesABatchAsItIs(t *testing.T) {
	plain := deliveryOf(t, sample(t, "instance-running"))
	for _, field := range newFields() {
		inRecord := strings.Replace(plain, "[{", "[{"+field+",", 1)
		for _, payload := range []string{with(field, plain), inRecord, inside("attributes", field, plain)} {
			assert.Equal(t, messagesOf(t, plain), messagesOf(t, payload), field)
		}
	}
}

func TestASwitchOnADeliveryCountsOrIsRefused(t *testing.T) {
	plain := deliveryOf(t, sample(t, "instance-running"))
	assert.True(t, replayOf(t, with(`"dry_run":"true"`, plain))[0].DryRun)
	for _, slip := range []string{
		`"dryRn":true`, `"dryRn":1`, `"dryRunn":true`, `"isDryRun":true`, `"dryRun":"yes"`,
		`"explian":true`, `"forse":true`,
	} {
		for _, payload := range []string{with(slip, plain), strings.Replace(plain, "[{", "[{"+slip+",", 1)} {
			_, err := Parse([]byte(payload), home)
			assert.Error(t, err, slip)
		}
	}
}

func TestWhatAPersonQueuesIsReadAsIfPasted(t *testing.T) {
	running, record := sample(t, "instance-running"), sample(t, "record-create-load-balancer")
	for _, body := range []string{
		with(`"dryRun":true`, running), with(`"explain":"True"`, running), quoted(running), record,
		strings.Replace(running, "instance-id", "Instance_ID", 1), sample(t, "dead-letter"),
	} {
		assert.Equal(t, replayOf(t, body), messagesOf(t, deliveryOf(t, body))[0].Requests, body)
	}
	for _, m := range messagesOf(t, deliveryOf(t,
		with(`"dryRun":"yes"`, running), with(`"force":true,"dryRn":true`, running), with(`"dryRn":true`, record))) {
		assert.ErrorContains(t, m.Err, "dryRun", m.Body)
	}
}

func TestInvalidUTF8FailsOnlyItsOwnMessage(t *testing.T) {
	running := sample(t, "instance-running")
	inLatin1 := strings.NewReplacer("é", "\xe9").Replace
	_, err := Parse([]byte(inLatin1(with(`"note":"café"`, running))), home)
	require.ErrorContains(t, err, "UTF-8")

	batch := messagesOf(t, inLatin1(deliveryOf(t, with(`"note":"café"`, running), running)))
	assert.ErrorContains(t, batch[0].Err, "UTF-8")
	assert.Equal(t, replayOf(t, running), batch[1].Requests)
}
