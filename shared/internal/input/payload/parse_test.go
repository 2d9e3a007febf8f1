package payload

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/aws/aws-lambda-go/events"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/internal/input/event"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func quoted(text string) string {
	data, _ := json.Marshal(text) // a string always encodes
	return string(data)
}

// with adds members at the start of an object.
func with(members, payload string) string {
	return strings.Replace(payload, "{", "{"+members+",", 1)
}

func batchOf(tb testing.TB, bodies ...string) string {
	tb.Helper()
	var batch events.SQSEvent
	for i, body := range bodies {
		batch.Records = append(batch.Records, events.SQSMessage{
			MessageId: fmt.Sprint("m", i), ReceiptHandle: fmt.Sprint("r", i), Body: body, EventSource: "aws:sqs",
			Attributes: map[string]string{"ApproximateReceiveCount": fmt.Sprint(i + 1)},
		})
	}
	data, err := json.Marshal(batch)
	require.NoError(tb, err)
	return string(data)
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestBatchKeepsEachMessageApart(t *testing.T) {
	running, forced := sample(t, "instance-running"), sample(t, "request-force")
	got, err := Parse([]byte(with(`"addedByLambda":1`, batchOf(t, running, "not JSON", forced))), home)
	require.NoError(t, err)
	assert.Nil(t, got.Replay)
	require.Len(t, got.Batch, 3)
	assert.Equal(t, Message{ID: "m0", Receipt: "r0", Body: running, Receives: 1, Requests: replayOf(t, running)}, got.Batch[0])
	assert.Equal(t, Message{ID: "m2", Receipt: "r2", Body: forced, Receives: 3, Requests: replayOf(t, forced)}, got.Batch[2])
	assert.Equal(t, "not JSON", got.Batch[1].Body)
	assert.Nil(t, got.Batch[1].Requests)
	assert.ErrorContains(t, got.Batch[1].Err, AcceptedForms)
}

func TestHoweverItWasSavedOrWrapped(t *testing.T) {
	for _, name := range sampleNames(t) {
		plain := sample(t, name)
		for how, payload := range map[string]string{
			"BOM and CRLF":      "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
			"UTF-16LE":          inUTF16("\uFEFF"+plain, binary.LittleEndian),
			"UTF-16BE":          inUTF16("\uFEFF"+plain, binary.BigEndian),
			"UTF-16LE, no BOM":  inUTF16(plain, binary.LittleEndian),
			"UTF-16BE, no BOM":  inUTF16(plain, binary.BigEndian),
			"quoted twice":      quoted(quoted(plain)),
			"the CLI's message": `{"MessageId":"m","Body":` + quoted(plain) + `}`,
			"unquoted body":     `{"body":` + plain + `}`,
			"batch with no ids": `{"Records":[{"body":` + quoted(plain) + `}]}`,
		} {
			want := replayOf(t, plain)
			for i := range want {
				want[i].KeepGrace = want[i].KeepGrace || how == "the CLI's message"
			}
			assert.Equal(t, want, replayOf(t, payload), "%s: %s", name, how)
		}
	}
}

func TestNamingNothing(t *testing.T) {
	for _, payload := range []string{"", " \n", "null", "{}", `""`, `{"instances":[],"loadBalancers":null,"dryRun":false}`} {
		assert.Equal(t, []model.Request{{}}, replayOf(t, payload), payload)
	}
}

func TestShortRequestAsPeopleTypeIt(t *testing.T) {
	assert.Equal(t, []model.Request{{
		Instances: []model.InstanceEvent{{ID: id}, {ID: "i-0a1b2c3d"}},
		Resources: []model.ResourceEvent{{ARN: groupARN, Group: true}, {Name: "api"}, {ARN: balancerARN}, {ARN: classicARN}, {Name: "api", Group: true}},
	}}, replayOf(t, fmt.Sprintf(`{
		"Instances": [" I-0123456789ABCDEF0\u00a0", %q, "i-0a1b2c3d", "arn:aws:ec2:us-east-1b:instance/i-0a1b2c3d", %q],
		"load_balancers": ["api", " api", %q, %q, %q],
		"TARGETGROUPS": "api"}`, instanceARN, groupARN, listenerARN, balancerARN, classicARN)))
}

func TestSwitchesOnEveryForm(t *testing.T) {
	forms := []string{batchOf(t, sample(t, "instance-running"), sample(t, "balancer-deleted"))}
	for _, name := range []string{"instance-running", "balancer-created", "record-log-file", "record-create-load-balancer", "dead-letter", "dead-letter-receive-message", "request-instances"} {
		forms = append(forms, sample(t, name))
	}
	for _, form := range forms {
		for members, want := range map[string]model.Options{
			`"dryRun":true`:                 {DryRun: true},
			`"dryrun":true,"DRY_RUN":true`:  {DryRun: true},
			`"dry-run":"True","force":true`: {DryRun: true, Force: true},
			`"force":false`:                 {},
			`"explain":true`:                {DryRun: true, Explain: true},
		} {
			for _, request := range replayOf(t, with(members, form)) {
				want.KeepGrace = strings.Contains(strings.ToLower(form), `"messageid"`)
				assert.Equal(t, want, request.Options, members)
			}
		}
		for members, want := range map[string]string{
			`"dryRn":true`:                 "did you mean dryRun?",
			`"dyrRun":true`:                "did you mean dryRun?",
			`"dry":true`:                   "did you mean dryRun?",
			`"isDryRun":true`:              "did you mean dryRun?",
			`"explian":true`:               "did you mean explain?",
			`"forse":true`:                 "did you mean force?",
			`"forceReplace":true`:          "did you mean force?",
			`"dryRun":"yes"`:               `dryRun is "yes"; accepted: true, false`,
			`"dryRun":null`:                "accepted: true, false",
			`"force":1`:                    "accepted: true, false",
			`"dryRun":true,"dryRun":false`: "both true and false",
		} {
			_, err := Parse([]byte(with(members, form)), home)
			assert.ErrorContains(t, err, want, members)
		}
	}
}

func TestDryRunOnOneMessageHoldsForAll(t *testing.T) {
	for _, payload := range []string{
		`{"Messages":[{"Body":"{}"},{"Body":{"dryRun":true}}]}`,
		`{"Records":[{"messageId":"a","body":"{}"},{"messageId":"b","body":"{}","dryRun":true}]}`,
	} {
		dry := model.Request{Options: model.Options{DryRun: true, KeepGrace: strings.Contains(payload, "messageId")}}
		assert.Equal(t, []model.Request{dry, dry}, replayOf(t, payload))
	}
}

var refusals = map[string]string{
	`hello`:                                 AcceptedForms,
	`[1]`:                                   AcceptedForms,
	`"i-0a1b2c3d"`:                          `"i-0a1b2c3d" is not a JSON object`,
	`"open`:                                 "not valid JSON",
	"{\n\"instances\": [],\n}":              "not valid JSON on line 3",
	`{"instances": []`:                      "not valid JSON",
	`{} {}`:                                 "not valid JSON",
	`{"colour":"\u001b[31m"}`:               `unknown key "colour"; accepted forms`,
	`{"\u001b[31m":1}`:                      `unknown key "\x1b[31m"`,
	`{"instance":"i-0a1b2c3d"}`:             "did you mean instances?",
	`{"InstanceIds":["i-0a1b2c3d"]}`:        "did you mean instances?",
	`{"targetGroupArn":"web"}`:              "did you mean targetGroups?",
	`{"instances":[1]}`:                     "must be a list of strings",
	`{"instances":["i-123"]}`:               "8 or 17 hexadecimal digits",
	`{"instances":[""]}`:                    "not an instance id",
	`{"loadBalancers":"api.example.com"}`:   "1 to 32 letters",
	`{"loadBalancers":"arn:aws:s3:::logs"}`: "is not the ARN of",
	`{"loadBalancers":"arn:aws:elasticloadbalancing:::loadbalancer/a"}`: "is not the ARN of",
	`{"targetGroups":"` + groupARN + `,x"}`:                             "is not the ARN of",
	`{"instances":"arn:aws"}`:                                           "is not the ARN of",
	`{"Records":[]}`:                                                    "one or more",
	`{"Records":[1]}`:                                                   `item 1 of "Records"`,
	`{"Messages":[{"Body":"{}"},{"Body":"x"}]}`:                         `item 2 of "Messages"`,
	`{"Messages":[{"Body":{"force":true}},{"Body":"{}"}]}`:              "only some of the messages",
	`{"Messages":[{"Body":{"dryRun":true}},{"Body":{"dryRun":false}}]}`: "both true and false",
	`{"dryRun":false,"body":{"dryRun":true}}`:                           "both true and false",
	`{"body":"{}","instances":[]}`:                                      "cannot be in one payload",
	`{"body":"{}","Body":"{}"}`:                                         "cannot be in one payload",

	`{"detail-type":"Object Created"}`:                             AcceptedForms,
	`{"detail-type":7}`:                                            "wrong type",
	`{"detail-type":"Scheduled Event","time":"noon"}`:              `"noon" is not a time`,
	`{"detail-type":"Scheduled Event","detail":[]}`:                `in "detail"`,
	eventOf(eventnames.Scheduled, `{"dryRun":true}`):               "put dryRun at the top level",
	eventOf(eventnames.StateChange, `{"forse":true}`):              "put force at the top level",
	eventOf(eventnames.StateChange, `null`):                        `has no "instance-id"`,
	eventOf(eventnames.StateChange, `{"instance-id":5}`):           "wrong type",
	eventOf(eventnames.SpotWarning, `{"instance-id":"web"}`):       "not an instance id",
	eventOf(eventnames.TagChange, `{}`):                            "names nothing",
	eventOf(eventnames.TagChange, `{"tags":[]}`):                   "wrong type",
	with(`"resources":"web"`, eventOf(eventnames.TagChange, `{}`)): "is not an ARN",
	eventOf(eventnames.APICall, `{}`):                              `has no "eventName"`,
	`{"eventName":"AddTags","eventTime":1}`:                        "wrong type",
	record("AddTags", `null`):                                      "names no load balancer",
	record("AddTags", `7`):                                         `in "requestParameters"`,
	record("AddTags", `{"tags":7}`):                                "wrong type",
	record("AddTags", `{"dryRun":true}`):                           "put dryRun at the top level",
	record("DeleteLoadBalancer", `{"loadBalancerName":"a/b"}`):     "1 to 32 letters",
}

func TestRefusals(t *testing.T) {
	for payload, want := range refusals {
		_, err := Parse([]byte(payload), home)
		assert.ErrorContains(t, err, want, payload)
	}
}

func TestLimits(t *testing.T) {
	repeat := func(item string, n int) string { return strings.Repeat(item+",", n-1) + item }
	ids := func(n int) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(`"i-%017x"`, i)
		}
		return `{"instances":[` + strings.Join(items, ",") + `]}`
	}
	wrap := func(n int, layer func(string) string) string {
		payload := "{}"
		for range n {
			payload = layer(payload)
		}
		return payload
	}
	messages := func(n int) string { return `{"Messages":[` + repeat(`{"Body":""}`, n) + `]}` }
	for name, c := range map[string]struct {
		limit int
		build func(int) string
	}{
		"bytes":           {MaxBytes, func(n int) string { return strings.Repeat(" ", n) }},
		"ids":             {event.MaxIDs, ids},
		"ids in all":      {event.MaxIDs, func(n int) string { return `{"Messages":[` + ids(1) + "," + ids(n-1) + `]}` }},
		"ids in an event": {event.MaxIDs, func(n int) string { return record("AddTags", `{"resourceArns":[`+repeat(quoted(groupARN), n)+`]}`) }},
		"records":         {MaxRecords, messages},
		"records in all":  {MaxRecords, func(n int) string { return `{"Messages":[{},` + messages(n-1) + `]}` }},
		"keys":            {MaxKeys, func(n int) string { return "{" + repeat(`"force":false`, n) + "}" }},
		"quoting":         {MaxNesting, func(n int) string { return wrap(n, quoted) }},
		"bodies":          {MaxNesting, func(n int) string { return wrap(n, func(s string) string { return `{"body":` + s + `}` }) }},
		"lists":           {MaxNesting, func(n int) string { return wrap(n, func(s string) string { return `{"Messages":[` + s + `]}` }) }},
	} {
		t.Run(name, func(t *testing.T) {
			replayOf(t, c.build(c.limit))
			_, err := Parse([]byte(c.build(c.limit+1)), home)
			require.ErrorContains(t, err, "limit")
			assert.ErrorContains(t, err, fmt.Sprint(c.limit))
		})
	}
}

func BenchmarkBatchOfTen(b *testing.B) {
	bodies := make([]string, 10)
	for i := range bodies {
		bodies[i] = sample(b, "instance-running")
	}
	payload := []byte(batchOf(b, bodies...))
	b.ReportAllocs()
	for b.Loop() {
		_, err := Parse(payload, home)
		require.NoError(b, err)
	}
}

func TestDocsGiveTheLimits(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/replays.md")
	require.NoError(t, err)
	for _, limit := range []int{MaxBytes, event.MaxIDs, MaxRecords, MaxNesting, MaxKeys} {
		assert.Contains(t, string(page), fmt.Sprintf("| %d |\n", limit))
	}
}
