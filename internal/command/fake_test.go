package command

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
)

// fake is an account with the stack in it, served on loopback. Its time moves only when the command sleeps.
type fake struct {
	t  *testing.T
	mu sync.Mutex
	world

	// stackStatus is empty without a stack.
	stackStatus string
	// stackName is empty for the usual one.
	stackName string
	outputs   []string
	letters   []*letter
	// mappings holds the state of each function's event source mapping. Without it, listing them is denied.
	mappings map[string]string
	// cloudTrail holds the answer to each operation; any other is denied.
	cloudTrail map[string]string
	// logs holds the lines of each log group, which keeps them for retention days. With none, describing it is denied.
	logs      map[string][]string
	retention int
	// forbidden holds the functions that the operator may not invoke.
	forbidden []string
	// fault may answer an invocation in the function's place.
	fault       func(w http.ResponseWriter, in invocation) bool
	invocations []invocation
	// onSleep lets a test change the world while the command waits.
	onSleep func()
	stdin   []byte
	ctx     context.Context
	cancel  func()
}

type invocation struct {
	api.Request
	Body     string
	function string
}

func (in invocation) real() bool {
	return !in.DryRun && !in.Status && !in.Explain && in.GrantDrain == nil
}

type letter struct {
	id, body, cause string
	hidden          bool
}

func newFake(t *testing.T) *fake {
	f := &fake{
		t: t, world: newWorld(), stackStatus: "CREATE_COMPLETE", onSleep: func() {},
		outputs:  []string{"RegisterFunction", "ReconcileFunction", "SweepFunction", "DeadLetterQueue", "LogGroups"},
		logs:     map[string][]string{registerLog: nil, reconcileLog: nil},
		mappings: map[string]string{"RegisterFunction": "Enabled", "ReconcileFunction": "Enabled"},
	}
	f.ctx, f.cancel = context.WithCancel(t.Context())
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("ELBSYNC_STACK", "")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_CONFIG_FILE", writeFile(t, nil))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", writeFile(t, nil))
	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test")
	t.Setenv("AWS_REGION", "us-east-1")
	return f
}

func writeFile(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file.json")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

type result struct {
	code     exitCode
	out, log string
}

// run runs the command, and fails the test unless it ends with want.
func (f *fake) run(want exitCode, args ...string) result {
	f.t.Helper()
	var out, log bytes.Buffer
	process := Process{
		Version: "v1.2.3", Stdin: bytes.NewReader(f.stdin), Stdout: &out, Stderr: &log,
		Now: func() time.Time {
			f.mu.Lock()
			defer f.mu.Unlock()
			return f.now
		},
		Sleep: func(ctx context.Context, d time.Duration) error {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.now = f.now.Add(d)
			f.onSleep()
			return ctx.Err()
		},
	}
	r := result{code: exitCode(Run(f.ctx, args, process)), out: out.String(), log: log.String()}
	f.t.Logf("$ elbsync %s\n%s%s", strings.Join(args, " "), r.out, r.log)
	require.Equal(f.t, want, r.code)
	return r
}

func (f *fake) passes() []invocation { return filter(f.invocations, invocation.real) }

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	service, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	switch {
	case strings.HasSuffix(r.URL.Path, "/invocations"):
		f.serveLambda(w, r)
	case strings.Contains(r.URL.Path, "/event-source-mappings"):
		f.serveMappings(w, r.FormValue("FunctionName"))
	case strings.HasSuffix(r.URL.Path, "/configuration"):
		say(w, `{"LoggingConfig":{"LogGroup":"%s-logs"}}`, strings.Split(r.URL.Path, "/")[3])
	case strings.HasPrefix(service, "Logs"):
		f.serveLogs(w, r, operation)
	case service == "AmazonSQS":
		f.serveSQS(w, r, operation)
	case service != "" && f.cloudTrail[operation] != "":
		say(w, "%s", f.cloudTrail[operation])
	case service != "":
		refuse(w, http.StatusBadRequest, "AccessDeniedException")
	case r.FormValue("Action") == "DescribeStacks":
		f.serveStack(w, r.FormValue("StackName"))
	default:
		f.serveEC2(w, r)
	}
}

func say(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func refuse(w http.ResponseWriter, status int, code string) bool {
	w.Header().Set("X-Amzn-Errortype", code)
	w.WriteHeader(status)
	say(w, `{"__type":%q,"message":"no"}`, code)
	return true
}

func crash(w http.ResponseWriter, message string) bool {
	w.Header().Set("X-Amz-Function-Error", "Unhandled")
	say(w, `{"errorMessage":%q}`, message)
	return true
}

func (f *fake) serveStack(w http.ResponseWriter, name string) {
	if f.stackStatus == "" || name != lo.CoalesceOrEmpty(f.stackName, "Elbsync") {
		w.WriteHeader(http.StatusBadRequest)
		say(w, `<ErrorResponse><Error><Code>ValidationError</Code><Message>Stack with id Elbsync does not exist</Message></Error></ErrorResponse>`)
		return
	}
	say(w, `<DescribeStacksResponse><DescribeStacksResult><Stacks><member><StackStatus>%s</StackStatus>`, f.stackStatus)
	say(w, `<CreationTime>%s</CreationTime><Outputs>`, epoch.Format(time.RFC3339))
	for _, key := range f.outputs {
		value := lo.Ternary(key == "LogGroups", registerLog+","+reconcileLog, key)
		say(w, `<member><OutputKey>%s</OutputKey><OutputValue>%s</OutputValue></member>`, key, value)
	}
	say(w, `</Outputs></member></Stacks></DescribeStacksResult></DescribeStacksResponse>`)
}

func (f *fake) serveLambda(w http.ResponseWriter, r *http.Request) {
	in := invocation{function: strings.Split(r.URL.Path, "/")[3]}
	assert.NoError(f.t, json.NewDecoder(r.Body).Decode(&in))
	f.invocations = append(f.invocations, in)
	if slices.Contains(f.forbidden, in.function) {
		refuse(w, http.StatusForbidden, "AccessDeniedException")
		return
	}
	if f.fault != nil && f.fault(w, in) {
		return
	}
	request := in.Request
	if in.Body != "" {
		if json.Unmarshal([]byte(in.Body), &request) != nil {
			crash(w, "the payload has no known form")
			return
		}
		request.DryRun = request.DryRun || in.DryRun
	}
	assert.NoError(f.t, json.NewEncoder(w).Encode(f.answer(in.function, request)))
}

func (f *fake) serveMappings(w http.ResponseWriter, function string) {
	switch state := f.mappings[function]; {
	case f.mappings == nil:
		refuse(w, http.StatusForbidden, "AccessDeniedException")
	case state == "":
		say(w, `{"EventSourceMappings":[]}`)
	default:
		say(w, `{"EventSourceMappings":[{"UUID":"u-1","State":%q}]}`, state)
	}
}

const registerLog, reconcileLog = "RegisterFunction-logs", "ReconcileFunction-logs"

// serveLogs gives one line a page, after an empty page.
func (f *fake) serveLogs(w http.ResponseWriter, r *http.Request, operation string) {
	var in struct{ LogGroupName, LogGroupNamePrefix, NextToken string }
	assert.NoError(f.t, json.NewDecoder(r.Body).Decode(&in))
	lines, readable := f.logs[in.LogGroupName]
	switch at := len(in.NextToken); {
	case operation == "DescribeLogGroups" && f.retention > 0:
		say(w, `{"logGroups":[{"logGroupName":%q,"retentionInDays":%d}]}`, in.LogGroupNamePrefix, f.retention)
	case !readable:
		refuse(w, http.StatusBadRequest, "AccessDeniedException")
	case at == 0:
		say(w, `{"events":[],"nextToken":"x"}`)
	case at > len(lines):
		say(w, `{"events":[]}`)
	default:
		say(w, `{"events":[{"message":%q}],"nextToken":"x%s"}`, lines[at-1], in.NextToken)
	}
}

func (f *fake) serveEC2(w http.ResponseWriter, r *http.Request) {
	list := func(format string) (values []string) {
		for i := 1; r.Form.Has(fmt.Sprintf(format, i)); i++ {
			values = append(values, r.FormValue(fmt.Sprintf(format, i)))
		}
		return values
	}
	action := r.FormValue("Action")
	say(w, "<%sResponse><tagSet>", action)
	for _, id := range list("Filter.1.Value.%d") {
		for key := range f.instances[id] {
			say(w, "<item><key>%s</key></item>", key)
		}
	}
	say(w, "</tagSet></%sResponse>", action)
	for _, id := range list("ResourceId.%d") {
		keys := list("Tag.%d.Key")
		assert.NotEmpty(f.t, keys, "DeleteTags without a key deletes every tag")
		for i, key := range keys {
			if action == "CreateTags" {
				f.instances[id][key] = list("Tag.%d.Value")[i]
			} else {
				delete(f.instances[id], key)
			}
		}
	}
}

func (f *fake) serveSQS(w http.ResponseWriter, r *http.Request, operation string) {
	var in struct {
		MaxNumberOfMessages int
		ReceiptHandle       string
		Entries             []struct {
			ReceiptHandle     string
			VisibilityTimeout int
		}
	}
	assert.NoError(f.t, json.NewDecoder(r.Body).Decode(&in))
	visible := filter(f.letters, func(l *letter) bool { return !l.hidden })
	switch operation {
	case "GetQueueAttributes":
		say(w, `{"Attributes":{"ApproximateNumberOfMessages":"%d","ApproximateNumberOfMessagesNotVisible":"%d"}}`,
			len(visible), len(f.letters)-len(visible))
		return
	case "ReceiveMessage":
		var messages []string
		for _, l := range visible[:min(len(visible), in.MaxNumberOfMessages)] {
			l.hidden = true
			messages = append(messages, fmt.Sprintf(`{"MessageId":%[1]q,"ReceiptHandle":%[1]q,"Body":%q,"Attributes":{"SentTimestamp":"%d"},`+
				`"MessageAttributes":{"ERROR_MESSAGE":{"DataType":"String","StringValue":%q}}}`, l.id, l.body, epoch.UnixMilli(), l.cause))
		}
		say(w, `{"Messages":[%s]}`, strings.Join(messages, ","))
		return
	case "DeleteMessage":
		f.letters = slices.DeleteFunc(f.letters, func(l *letter) bool { return l.id == in.ReceiptHandle })
	case "ChangeMessageVisibilityBatch":
		assert.LessOrEqual(f.t, len(in.Entries), 10)
		for _, entry := range in.Entries {
			for _, l := range filter(f.letters, func(l *letter) bool { return l.id == entry.ReceiptHandle }) {
				l.hidden = entry.VisibilityTimeout > 0
			}
		}
	}
	say(w, "{}")
}

// offline has no region, so any use of AWS would fail.
func offline(t *testing.T) *fake {
	f := newFake(t)
	t.Setenv("AWS_REGION", "")
	return f
}
