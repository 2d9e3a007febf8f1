package commands

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

// fixedAnswers holds what doctor and history ask of services that the embedded AWS lacks, by operation.
var fixedAnswers = map[string]string{
	"DescribeTrails":    `{"trailList":[{"Name":"main","TrailARN":"arn:main","HomeRegion":"us-east-1"}]}`,
	"DescribeLogGroups": `{"logGroups":[{"logGroupName":"LogGroups","retentionInDays":30}]}`,
	"GetTrailStatus":    `{"IsLogging":true}`,
	"GetEventSelectors": `{"EventSelectors":[{"IncludeManagementEvents":true,"ReadWriteType":"All"}]}`,
}

// listen serves the command's calls on loopback, and keeps it from any real account.
func (e *embedded) listen() {
	server := httptest.NewServer(e)
	e.t.Cleanup(server.Close)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			e.t.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
	} {
		e.t.Setenv(name, value)
	}
}

func (e *embedded) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	_, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	switch {
	case strings.HasSuffix(r.URL.Path, "/invocations"):
		e.invoke(w, r)
	case strings.Contains(r.URL.Path, "/event-source-mappings"):
		e.serveMappings(w)
	case operation == "GetQueueAttributes":
		say(w, `{"Attributes":{"ApproximateNumberOfMessages":"%d","ApproximateNumberOfMessagesNotVisible":"0"}}`, e.AWS.DeadLetters.Len())
	case operation == "FilterLogEvents":
		e.serveLogs(w, r)
	case operation == "LookupEvents":
		e.serveTrail(w, r)
	case operation != "":
		assert.Contains(e.t, fixedAnswers, operation)
		say(w, "%s", fixedAnswers[operation])
	case r.FormValue("Action") == "DescribeStacks":
		serveStack(w)
	default:
		e.serveTags(w, r)
	}
}

func say(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func (e *embedded) invoke(w http.ResponseWriter, r *http.Request) {
	payload, err := io.ReadAll(r.Body)
	assert.NoError(e.t, err)
	function := strings.ToLower(strings.TrimSuffix(strings.Split(r.URL.Path, "/")[3], "Function"))
	if slices.Contains(e.forbidden, settings.Function(function)) {
		denyAccess(w)
		return
	}
	answer, err := e.Replay(settings.Function(function), payload)
	if err != nil {
		w.Header().Set("X-Amz-Function-Error", "Unhandled")
		answer = fmt.Appendf(nil, `{"errorMessage":%q}`, err)
	}
	say(w, "%s", answer)
}

func (e *embedded) serveMappings(w http.ResponseWriter) {
	if e.mappingsDenied {
		denyAccess(w)
		return
	}
	say(w, `{"EventSourceMappings":[{"UUID":"u-1","State":"Enabled"}]}`)
}

func denyAccess(w http.ResponseWriter) {
	w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
	w.WriteHeader(http.StatusForbidden)
}

func serveStack(w http.ResponseWriter) {
	say(w, `<DescribeStacksResponse><DescribeStacksResult><Stacks><member><StackStatus>CREATE_COMPLETE</StackStatus>`)
	say(w, `<CreationTime>%s</CreationTime><Outputs>`, stack.Start.Format(time.RFC3339))
	for _, key := range []string{"RegisterFunction", "ReconcileFunction", "SweepFunction", "DeadLetterQueue", "LogGroups"} {
		say(w, `<member><OutputKey>%[1]s</OutputKey><OutputValue>%[1]s</OutputValue></member>`, key)
	}
	say(w, `</Outputs></member></Stacks></DescribeStacksResult></DescribeStacksResponse>`)
}

// serveTags lists no tag, as a read that lags would not, unless listsReasons is set.
func (e *embedded) serveTags(w http.ResponseWriter, r *http.Request) {
	action, tags := r.FormValue("Action"), map[string]string{}
	if action == "CreateTags" && e.taggingDenied {
		w.WriteHeader(http.StatusForbidden)
		say(w, "<Response><Errors><Error><Code>UnauthorizedOperation</Code></Error></Errors></Response>")
		return
	}
	for i := 1; r.Form.Has(fmt.Sprintf("Tag.%d.Key", i)); i++ {
		tags[r.FormValue(fmt.Sprintf("Tag.%d.Key", i))] = r.FormValue(fmt.Sprintf("Tag.%d.Value", i))
	}
	for i := 1; r.Form.Has(fmt.Sprint("ResourceId.", i)); i++ {
		if id := r.FormValue(fmt.Sprint("ResourceId.", i)); action == "CreateTags" {
			assert.NoError(e.t, e.AWS.Tag(id, tags))
		} else {
			assert.NoError(e.t, e.AWS.Tag(id, nil, slices.Collect(maps.Keys(tags))...))
		}
	}
	say(w, "<%sResponse><tagSet>", action)
	for i := 1; e.listsReasons && r.Form.Has(fmt.Sprint("Filter.1.Value.", i)); i++ {
		if id := r.FormValue(fmt.Sprint("Filter.1.Value.", i)); e.tagOf(id, api.TagDrainReason) != "" {
			say(w, "<item><resourceId>%s</resourceId><key>%s</key><value>%s</value></item>", id, api.TagDrainReason, e.tagOf(id, api.TagDrainReason))
		}
	}
	say(w, "</tagSet></%sResponse>", action)
}
