package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadable(t *testing.T) {
	const arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/1"
	for _, c := range []struct{ line, want string }{
		{
			`{"time":"t","level":"INFO","msg":"change","requestId":"r","action":"RegisterTargets","resource":"` + arn + `","detail":"i-1:80"}`,
			"RegisterTargets targetgroup/web/1 i-1:80",
		},
		{
			`{"msg":"change","action":"CreateListener","owner":"o","cause":"the tags ask for it","actor":"arn:aws:iam::123456789012:user/operator"}`,
			"CreateListener (the tags ask for it) by user/operator",
		},
		{`{"msg":"pause","cause":""}`, "pause:"},
		{`{"msg":"retry","cause":"throttled","delay":"1s","receives":2}`, "retry: (throttled) delay=1s receives=2"},
		{`{"msg":"metrics","Changes":[1]}`, ""},
		{"panic: no JSON", "panic: no JSON"},
		{`{"msg": "cut sh`, `{"msg": "cut sh`},
	} {
		assert.Equal(t, c.want, readable(c.line))
	}
}

func TestTheManualHasTheSuggestions(t *testing.T) {
	page, err := os.ReadFile("../../../docs/local.md")
	require.NoError(t, err)
	assert.Contains(t, string(page), fmt.Sprintf(suggestions, "curl --noproxy '*' http://127.10.0.1:PORT"))
}
