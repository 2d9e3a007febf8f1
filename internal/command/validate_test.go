package command

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
)

const soundTags = "elbsync:enabled = true\nelbsync:match:role = web\n"

func TestValidateReadsAFileWhosePathLooksLikeATag(t *testing.T) {
	f := offline(t)
	t.Chdir(t.TempDir())
	const path = "env=prod/tags.json"
	assert.Contains(t, f.run(exitProblem, "validate", path).log, `no file "env=prod/tags.json" was found`)

	require.NoError(t, os.Mkdir("env=prod", 0o700))
	require.NoError(t, os.WriteFile(path, []byte(`{"elbsync:enabled":"true","elbsync:match:role":"db"}`), 0o600))
	assert.Contains(t, f.run(exitOK, "validate", path).out, "role=db")
	assertOneLine(t, f.run(exitUsage, "validate", "elbsync:enabled=false", path), "is a file")
	f.run(exitOK, "validate", "elbsync:enabled=false", "env=prod")
}

func TestValidateNeedsAnElbsyncTag(t *testing.T) {
	f := offline(t)
	f.stdin = []byte("{}")
	assertOneLine(t, f.run(exitFailed, "validate", "-"), "standard input: it holds no tags")
	f.stdin = []byte("team: web")
	assert.Contains(t, f.run(exitProblem, "validate", "-").out, "no elbsync tag among 1 tag")
	assert.Contains(t, f.run(exitProblem, "validate", "a=b", "c=d", "--json").out, "no elbsync tag among 2 tags")

	f.stdin = []byte(`{"TagDescriptions":[{"LoadBalancerName":"theirs","Tags":[]},
		{"LoadBalancerName":"ours","Tags":[{"Key":"elbsync:enabled","Value":"false"}]}]}`)
	out := f.run(exitOK, "validate", "-").out
	assert.Contains(t, out, "theirs  skipped")
	assert.Contains(t, out, "ours  valid")
}

func validated(f *fake, want exitCode) validation {
	var answer struct{ Resources []validation }
	require.NoError(f.t, json.Unmarshal([]byte(f.run(want, "validate", "-", "--json").out), &answer))
	require.Len(f.t, answer.Resources, 1)
	return answer.Resources[0]
}

func TestValidateShowsTheSelector(t *testing.T) {
	f := offline(t)
	f.stdin = []byte(soundTags + "elbsync:match:Name = web and db")
	assert.Contains(t, f.run(exitOK, "validate", "-").out, `selector  Name="web and db" and role=web`)
	assert.Equal(t, map[string]string{"Name": "web and db", "role": "web"}, validated(f, exitOK).Selector)
}

func TestValidateRefusesWhatELBWould(t *testing.T) {
	f := offline(t)
	f.stdin = []byte(soundTags + "elbsync:listener:80 = health-path=/santé")
	assert.Contains(t, f.run(exitProblem, "validate", "-").out, "ELB would refuse health-path")

	for port := range 60 {
		f.stdin = fmt.Appendf(f.stdin, "\nelbsync:listener:%d = nonsense", 1000+port)
	}
	v := validated(f, exitProblem)
	assert.Equal(t, []string{"ELB would refuse 63 tags on one resource; keep at most 50"}, v.Errors)
	assert.Equal(t, api.ModeSync, v.Mode)
}

func TestValidateStopsWhileItWaitsForInput(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stdin, typed := io.Pipe()
	defer func() { _ = typed.Close() }()
	go func() {
		// The write returns once the command has read it.
		_, _ = io.Copy(typed, strings.NewReader(soundTags))
		stop()
	}()
	var out bytes.Buffer
	assert.Equal(t, int(exitInterrupted), Run(ctx, []string{"validate", "-"}, Process{Stdin: stdin, Stdout: &out, Stderr: io.Discard}))
	assert.Empty(t, out.String())
}

func TestValidateShowsGroupsAndRules(t *testing.T) {
	f := offline(t)
	f.stdin = []byte(soundTags + `elbsync:match-any:env = prod+live
elbsync:group:api = match.tier=api target-port=8080
elbsync:listener:80 = respond=404
elbsync:rule:80:10 = path-prefix=/api forward=api`)
	out := f.run(exitOK, "validate", "-", "--type", "alb").out
	assert.Contains(t, out, "selector  role=web and env=(live or prod)")
	assert.Contains(t, out, "group     api: match-any.env=live+prod match.role=web match.tier=api")
	assert.Contains(t, out, "rule      80:10: path=/api+/api/* forward=api")

	f.stdin = []byte(soundTags + "elbsync:ports-tag = Ports")
	assert.Contains(t, f.run(exitOK, "validate", "-", "--type", "target-group").out, `from each instance's tag "Ports"`)
}

func TestValidateReadsEveryFormAlike(t *testing.T) {
	f := offline(t)
	want := f.run(exitOK, "validate", "elbsync:enabled = true", "elbsync:match:role=web", "elbsync:listener:80=target-port=8080").out
	assert.Contains(t, want, "target-port=8080")
	assert.Contains(t, want, "its own targets cannot call it")

	const list = `[{"Key":"elbsync:enabled","Value":"true"},{"Key":"elbsync:match:role","Value":"web"},
		{"key":"elbsync:listener:80","value":"target-port=8080"}]`
	for _, text := range []string{
		"\ufeff" + `{"elbsync:enabled": true, "elbsync:match:role": "web", "elbsync:listener:80": "target-port=8080", "Tags": "x"}`,
		list, `{"Tags":` + list + `}`, `{"TagDescriptions":[{"Tags":` + list + `}]}`,
	} {
		f.stdin = []byte(text)
		assert.Equal(t, want, f.run(exitOK, "validate", "-").out)
	}

	f.stdin = []byte(`{"TagDescriptions":[{"ResourceArn":"` + arnPrefix + `loadbalancer/app/web/1","Tags":` + list + `},
		{"LoadBalancerName":"old","Tags":` + list + `}]}`)
	out := f.run(exitProblem, "validate", "-").out
	assert.Contains(t, out, "web  valid  for type application")
	assert.Contains(t, out, "old  invalid  for type classic")
	assert.True(t, json.Valid([]byte(f.run(exitProblem, "validate", "-", "--json").out)))
}

func TestValidateRefusals(t *testing.T) {
	f := offline(t)
	assert.Contains(t, f.run(exitProblem, "validate", "--type", "ALB", "elbsync:enabled=true", "elbsync:listner:80=").out, "listener")
	assertOneLine(t, f.run(exitUsage, "validate", "a=b", "--type", "big"), kindChoices)
	assertOneLine(t, f.run(exitUsage, "validate", "elbsync:enabled"), "is not KEY=VALUE")
	assertOneLine(t, f.run(exitUsage, "validate", "elbsync:listener:80=protocol=TCP", "elbsync:listener:80="), "given twice")
	for text, want := range map[string]string{
		"{\n\"a\": }":        "line 2 is not JSON",
		`{"a":"1","a":"2"}`:  "given twice",
		`{"a":{"b":"c"}}`:    `the value of "a" is not text`,
		`[{"Name":"a"}]`:     "has no key",
		`"elbsync:enabled="`: "holds no tags",
	} {
		f.stdin = []byte(text)
		assertOneLine(t, f.run(exitFailed, "validate", "-"), want)
	}
}
