package command

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var onlineCommands = [][]string{
	{"status"}, {"explain", one}, {"plan"}, {"replay", "web"}, {"replay", one}, {"replay", "--dead-letters"},
	{"wait", "web"}, {"drain", one}, {"undrain", one}, {"doctor"}, {"history", "web"}, {"resume"},
}

func assertOneLine(t *testing.T, r result, want string) {
	t.Helper()
	assert.Empty(t, r.out)
	assert.Equal(t, 1, strings.Count(r.log, "\n"), r.log)
	assert.Contains(t, r.log, want)
}

func TestEveryCommandSaysWhatIsMissing(t *testing.T) {
	for want, breakIt := range map[string]func(*testing.T, *fake){
		"no AWS credentials: pass --profile":       func(t *testing.T, _ *fake) { t.Setenv("AWS_ACCESS_KEY_ID", "") },
		"no AWS region: pass --region":             func(t *testing.T, _ *fake) { t.Setenv("AWS_REGION", "") },
		`no AWS profile "prod"`:                    func(t *testing.T, _ *fake) { t.Setenv("AWS_PROFILE", "prod") },
		"no stack Elbsync in us-east-1: deploy it": func(_ *testing.T, f *fake) { f.stackStatus = "" },
	} {
		t.Run(want, func(t *testing.T) {
			f := newFake(t)
			breakIt(t, f)
			for _, args := range append([][]string{{"pause"}, {"roll", "web", "--", "true", "{}"}}, onlineCommands...) {
				assertOneLine(t, f.run(exitFailed, args...), want)
			}
		})
	}
}

func TestUnreachableEndpointIsNamed(t *testing.T) {
	f := newFake(t)
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	assertOneLine(t, f.run(exitFailed, "status", "--endpoint-url", closed.URL), "no answer from "+closed.Listener.Addr().String())
}

func TestProfileAndRegionFlags(t *testing.T) {
	f := newFake(t)
	f.stackStatus = ""
	t.Setenv("AWS_REGION", "")
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_CONFIG_FILE", writeFile(t, []byte("[profile prod]\nregion=eu-west-1\naws_access_key_id=a\naws_secret_access_key=b\n")))
	assertOneLine(t, f.run(exitFailed, "status", "--profile", "prod"), "in eu-west-1")
	assertOneLine(t, f.run(exitFailed, "status", "--profile", "prod", "--region", "eu-west-2"), "in eu-west-2")
}

func TestAStackOfAnotherName(t *testing.T) {
	f := newFake(t)
	f.stackName = "StackSet-elbsync-1"
	assertOneLine(t, f.run(exitFailed, "status"), "another --region, --profile or --stack")
	f.run(exitOK, "status", "--stack", f.stackName)
	t.Setenv("ELBSYNC_STACK", f.stackName)
	f.run(exitOK, "status")
	assertOneLine(t, f.run(exitFailed, "status", "--stack", "other"), "no stack other")
}

func TestUnknownNameChangesNothing(t *testing.T) {
	f := newFake(t)
	for _, command := range []string{"status", "plan", "replay", "wait"} {
		assertOneLine(t, f.run(exitUnknown, command, "web", "wbe"), "no load balancer or target group wbe in us-east-1")
	}
	for _, command := range []string{"explain", "drain", "undrain"} {
		assertOneLine(t, f.run(exitUnknown, command, one, "i-00000000"), "no instance i-00000000 in us-east-1")
	}
	assert.Empty(t, f.passes())
	assert.Len(t, f.instances[one], 1)
	assertOneLine(t, f.run(exitUnknown, "replay", "i-00000000"), "no instance i-00000000")
}

func TestWrongArguments(t *testing.T) {
	f := newFake(t)
	for line, want := range map[string]string{
		"stauts":                        "nearest: status",
		"status --nope":                 "unknown flag: --nope; see elbsync status --help",
		"status a,b":                    `"a,b" is not a load balancer`,
		"status web --stored":           "leave out the names",
		"explain":                       "name an instance",
		"explain i-0123":                "is not an instance",
		"history":                       "name a load balancer",
		"history web db":                "at most 1",
		"history arn:aws:s3:::bucket":   "is not a load balancer, a target group or an instance",
		"history web --since yesterday": "such as 90m, 12h or 7d",
		"history web --since 0d":        "give a time",
		"history web --since 1d-1h":     "give a time",
		"pause web":                     "unknown command",
		"pause --reason " + strings.Repeat("x", 257): "the limit is 256",
		"drain web":                      `"web" is not an instance`,
		"drain " + one + " --timeout 1m": "add --wait",
		"wait web --for healthy":         "healthy=N",
		"wait web --for healthy=0":       "at least 1",
		"wait web --timeout 0":           "give a time",
		"replay":                         "--dead-letters",
		"replay web --dead-letters":      "takes no argument",
		"replay a.json b.json":           "one file at a time",
		"replay web " + one:              "not both",
	} {
		assertOneLine(t, f.run(exitUsage, strings.Fields(line)...), want)
	}
	assert.Empty(t, f.invocations)
}

func TestJSONIsAllThatIsOnStandardOutput(t *testing.T) {
	f := newFake(t)
	for _, args := range onlineCommands {
		out := f.run(exitOK, append(args, "--json")...).out
		assert.True(t, json.Valid([]byte(out)), out)
	}
}

func TestDeniedCallNamesTheAction(t *testing.T) {
	f := newFake(t)
	f.fault = func(w http.ResponseWriter, _ invocation) bool {
		return refuse(w, http.StatusForbidden, "AccessDeniedException")
	}
	assertOneLine(t, f.run(exitFailed, "wait", "web"), "lambda:InvokeFunction is denied")
	assert.Len(t, f.invocations, 2, "reconcile and then the sweep, each once")
}

func TestAnAnswerThatIsNoReportIsAnError(t *testing.T) {
	f := newFake(t)
	f.fault = func(w http.ResponseWriter, _ invocation) bool { say(w, "null"); return true }
	assertOneLine(t, f.run(exitFailed, "drain", one), "not a report")
	assert.Len(t, f.instances[one], 1)
}

func TestVersionAndCompletion(t *testing.T) {
	f := newFake(t)
	assert.Equal(t, "elbsync v1.2.3\n", f.run(exitOK, "--version").out)
	assert.Contains(t, f.run(exitOK, "completion", "bash").out, "__start_elbsync")
	require.Contains(t, f.run(exitOK, "__complete", "status", "w").out, "web\n")
}

func TestUsersTextStaysText(t *testing.T) {
	f := newFake(t)
	f.web().Selector["note"] = "\x1b[2J\n\u009b\u202e"
	assert.Contains(t, f.run(exitOK, "status").out, `note=\x1b[2J\n\u009b\u202e`)
	assert.Contains(t, f.run(exitOK, "status", "--json").out, `\u001b[2J\n\u009b\u202e`)
	assert.NotContains(t, f.run(exitFailed, "replay", "a\x1b[2J.json").log, "\x1b")
}
