package scenario

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const typed = `instances:
  a:
    tags:
      yes: True
      zip: 0123
      version: 1.10
      hex: 0x1F
      empty:
      nothing: null
      café: "a: b"
`

func TestTagsAreKeptAsTypedHoweverTheFileWasSaved(t *testing.T) {
	saved := []string{typed, "\ufeff" + typed, strings.ReplaceAll(typed, "\n", "\r\n"), "# a comment\n---\n" + typed}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			text, err := unicode.UTF16(order, mark).NewEncoder().String(typed)
			require.NoError(t, err)
			saved = append(saved, text)
		}
	}
	for i, text := range saved {
		s, err := Parse([]byte(text))
		require.NoError(t, err, i)
		assert.Equal(t, map[string]string{
			"yes": "True", "zip": "0123", "version": "1.10", "hex": "0x1F", "empty": "", "nothing": "null", "café": "a: b",
		}, s.byName["a"].instance.Tags, i)
	}
}

func TestColonsInKeysNeedNoQuotes(t *testing.T) {
	s, err := Parse([]byte(`instances: {a: {tags: {elbsync:match:role: arn:x::y, "json":1, elbsync:listener:80: , b: }}}`))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"elbsync:match:role": "arn:x::y", "json": "1", "elbsync:listener:80": "", "b": ""}, s.byName["a"].instance.Tags)
}

func TestPunctuationBetweenBracesNeedsNoQuotes(t *testing.T) {
	s, err := Parse([]byte("instances: {a:{tags:{é:80:, path: /up?full, 'b:', c:: , e: 'f:[g]', d:}}}\n" +
		"  \t\nsteps:\n  -\tsweep"))
	require.NoError(t, err)
	want := map[string]string{"é:80": "", "path": "/up?full", "b:": "", "c:": "", "e": "f:[g]", "d": ""}
	assert.Equal(t, want, s.byName["a"].instance.Tags)
}

func TestFormsThatTheLibraryRefusesAreStillRead(t *testing.T) {
	s, err := Parse([]byte(`instances:
  a:
    tags: &web.tags {path: "\/up", icon: "\ud83d\ude80", ip: ::1, kept: '\/ *.example.com', also: a &b.c}
  b: {tags: *web.tags}`))
	require.NoError(t, err)
	want := map[string]string{"path": "/up", "icon": "🚀", "ip": "::1", "kept": `\/ *.example.com`, "also": "a &b.c"}
	assert.Equal(t, want, s.byName["a"].instance.Tags)
	assert.Equal(t, want, s.byName["b"].instance.Tags)
}

func TestANonBreakingSpaceInTextIsKept(t *testing.T) {
	s, err := Parse([]byte("# note:\u00a0this\ninstances: {a: {tags: {inner: a\u00a0b, quoted: '\u00a0c'}}}"))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"inner": "a\u00a0b", "quoted": "\u00a0c"}, s.byName["a"].instance.Tags)
}

func TestAScenarioTakesDurationsThatTheStackDoesNot(t *testing.T) {
	s, err := Parse([]byte("settings: {sweep-interval: 2h30s, dns-poll-interval: 1500ms}"))
	require.NoError(t, err)
	assert.Equal(t, "2h0m30s", s.settings.SweepInterval.String())
	assert.Equal(t, "1.5s", s.settings.DNS.PollInterval.String())
}

var mistakes = []struct{ text, message string }{
	{"", "the scenario is empty"},
	{"instanses: {}", `line 1: unknown section "instanses"; did you mean instances?`},
	{"instances:\n\ta: {}", "line 2: this line is indented with a tab"},
	{"instances:\n  a: {tags: {role:\u00a0web}}", "line 2: this line has a non-breaking"},
	{"instances:\n\u00a0\u00a0a: {}", "line 2: this line has a non-breaking"},
	{"steps:\n  -\u3000sweep", "line 2: this line has a non-breaking or wide space"},
	{"instances:\n  a: {}\n  a: {}", "line 3: not valid YAML"},
	{"instances: {web: {}}\nsteps:\n  - stop: wev", `line 3: unknown instance "wev"; did you mean web?`},
	{"steps:\n  - waid: 5s", "did you mean wait?"},
	{"steps:\n  - wait: 5", "write it with a unit"},
	{"steps:\n  - wait: 70h\n  - wait: 70h", "line 3: the waits can add up to at most"},
	{"steps:\n  - wait: 5s\n    mark: a", "line 3: a step does one thing"},
	{"steps:\n  - fault: {calls: elb}", "a fault needs a kind"},
	{"steps:\n  - replay: {function: sweep}", "either a payload or one event"},
	{"settings:\n  dns-settle: 2h", `line 2: dns-settle cannot be "2h"; accepted: 0s to 1h`},
	{"settings: {dns-resolver: 'ns:53'}", `unknown setting "dns-resolver"`},
	{"expect: {since: never}", `unknown mark "never"`},
	{"expect: {calls: {RegisterTarget: 1}}", "did you mean RegisterTargets?"},
	{"expect: {dead-letters: few}", "is not a count"},
	{"load-balancers: {api: {}}\nexpect: {targets: {api: []}}", "needs a listener's port"},
	{"load-balancers: {api: {}}\nexpect: {longest-outage: {api: 0s}}", "needs a listener's port"},
	{"load-balancers: {api: {}}\nexpect: {longest-outage: {api:80: 5}}", `line 2: "5" is not a length of time`},
	{"load-balancers: {api: {}}\nexpect: {longest-outage: {api:80: 1m..5s}}", "is not a length of time"},
	{"load-balancers: {api: {}}\nexpect: {actions: {api:80: foward}}", "did you mean forward?"},
	{"load-balancers: {api: {}}\nsteps:\n  - authenticate: {api:443: odic}", `line 3: unknown authentication "odic"`},
	{"load-balancers: {api: {}}\nsteps:\n  - add-rule: {api:443: 0}", "from 1 to 50000"},
	{"instances: {a: {count: 2000}, b: {}}", "at most 2000"},
	{"instances: {a: {count: 2}, a-1: {}}", "used twice"},
	{`"\e[2J": 1`, `\x1b[2J`},
	{"a: 1\n---\nb: 2", "one scenario"},
	{"a: 1\nb: \xff", "line 2 is not valid UTF-8; save the file as UTF-8"},
	{"a:\n  b: 1\n  c: {}\n d: 2\ne: 3", "line 4: not valid YAML"},
	{"a: 1\nb: *c\nd: 2", "line 2: not valid YAML: unknown anchor 'c'"},
	{"a: {<<: {b: 1}}", "line 1: YAML's << is not supported"},
	{"a: !!str 1", "line 1: YAML's !!str is not supported"},
	{"a: " + strings.Repeat("[", 100_000), "line 1: not valid YAML: exceeded max depth"},
	{strings.Repeat("- ", 10_000), "nested at most"},
	{"a: &a [*a]", "nested at most"},
	{"a: &a [" + strings.Repeat("1,", 400) + "]\nb: [" + strings.Repeat("*a ,", 400) + "]", "at most 100000 values"},
	{strings.Repeat("#", maxBytes+1), "at most 256 KiB"},
}

func TestMistakesAreExplained(t *testing.T) {
	for _, m := range mistakes {
		_, err := Parse([]byte(m.text))
		assert.ErrorContains(t, err, m.message)
	}
}

func TestAnImpossibleStepNamesItsLine(t *testing.T) {
	s, err := Parse([]byte("instances: {a: {state: stopped}}\nsteps:\n  - stop: a"))
	require.NoError(t, err)
	_, err = s.Run(io.Discard, false)
	assert.ErrorContains(t, err, "line 3: stop: ")
	assert.ErrorContains(t, err, "'a' is stopped")
}

const shippedScenarios = "../../../../events/scenarios/*.yaml"

func FuzzScenario(f *testing.F) {
	files, err := filepath.Glob(shippedScenarios)
	require.NoError(f, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Add([]byte(typed))
	for _, m := range mistakes {
		f.Add([]byte(m.text[:min(len(m.text), 200)]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse(data); err != nil {
			require.Equal(t, printable(err.Error()), err.Error())
		}
	})
}
