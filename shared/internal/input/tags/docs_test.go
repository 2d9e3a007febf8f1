package tags

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func manual(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../../../../docs/tags.md")
	require.NoError(t, err)
	return string(page)
}

// table returns the first table under a heading, by first cell, without backquotes.
func table(t *testing.T, heading string) map[string][]string {
	t.Helper()
	_, section, found := strings.Cut(manual(t), "# "+heading+"\n")
	require.True(t, found, heading)
	_, section, _ = strings.Cut(section, "---|\n")
	section, _, _ = strings.Cut(section, "\n\n")
	rows := map[string][]string{}
	for line := range strings.SplitSeq(strings.ReplaceAll(section, "`", ""), "\n") {
		cells := strings.Split(strings.Trim(line, "| "), " | ")
		rows[cells[0]] = cells[1:]
	}
	require.NotEmpty(t, rows)
	return rows
}

func TestDocsListEveryTag(t *testing.T) {
	rows := table(t, "The tags")
	assert.Len(t, rows, len(tagWords)+1)
	for _, word := range append([]string{wordGuard}, tagWords...) {
		require.Contains(t, rows, tagForm(word))
	}
	assert.Contains(t, rows[api.TagPorts][1], portSpan.String())
	assert.Equal(t, interfaceSpan.String(), rows[api.TagInterface][1])
	assert.Equal(t, minHealthySpan.String(), rows[api.TagMinHealthy][1])
	assert.Contains(t, rows[api.TagMinHealthy][2], fmt.Sprintf("Default %d.", Parse(nlb, nil).Members.MinHealthy))
}

func TestDocsGiveEveryDefault(t *testing.T) {
	rows := table(t, "Listener settings")
	assert.Len(t, rows, len(keyForms(keysFor[wordListener])))
	for column, kind := range []api.Kind{nlb, alb} {
		l := listenerOf(t, kind, "")
		shape, health := l.Shape, l.Health
		actual := map[string]string{
			keyProtocol:           l.Protocol,
			keyCertificate:        l.TLS.Certificate,
			keyTLSPolicy:          l.TLS.Policy,
			keyALPN:               l.TLS.ALPN,
			keyTargetPort:         fmt.Sprint(l.Members.Ports[0]),
			keyTargetProtocol:     shape.Protocol,
			keyProtocolVersion:    shape.ProtocolVersion,
			keyTargetType:         shape.TargetType,
			keyAddressType:        shape.AddressType,
			keyHealthProtocol:     health.Protocol,
			keyHealthPort:         health.Port,
			keyHealthPath:         health.Path,
			keyHealthMatcher:      health.Matcher,
			keyHealthInterval:     fmt.Sprint(health.Interval),
			keyHealthTimeout:      fmt.Sprint(health.Timeout),
			keyHealthyThreshold:   fmt.Sprint(health.HealthyThreshold),
			keyUnhealthyThreshold: fmt.Sprint(health.UnhealthyThreshold),
		}
		for _, key := range keyForms(keysFor[wordListener]) {
			require.Contains(t, rows, key)
			assert.Equal(t, actual[key], strings.TrimPrefix(rows[key][column], "none"), "%s on %s", key, kind)
		}
	}
}

func TestDocsGiveEveryRange(t *testing.T) {
	rows := table(t, "Listener settings")
	words := func(choices []string) string { return strings.Join(choices, ", ") }
	for key, accepted := range map[string][]string{
		keyProtocol:           {"NLB: " + words(families[nlb].protocols), "ALB: " + words(families[alb].protocols)},
		keyHealthProtocol:     {"NLB: " + words(families[nlb].healthProtocols), "ALB: " + words(families[alb].healthProtocols)},
		keyTLSPolicy:          {defaultTLSPolicy},
		keyALPN:               {words(alpnPolicies)},
		keyProtocolVersion:    {words(protocolVersions)},
		keyHealthPath:         {defaultGRPCPath},
		keyHealthMatcher:      {"NLB: " + families[nlb].httpCodes.String(), "ALB: " + families[alb].httpCodes.String(), grpcCodes.String(), defaultGRPCMatcher},
		keyHealthInterval:     {intervalSpan.String()},
		keyHealthTimeout:      {timeoutSpan.String()},
		keyHealthyThreshold:   {thresholdSpan.String()},
		keyUnhealthyThreshold: {thresholdSpan.String()},
	} {
		for _, text := range accepted {
			assert.Contains(t, rows[key][2], text, key)
		}
	}
	documented := map[string][]string{}
	for protocol, cells := range table(t, "Target protocols") {
		documented[protocol] = strings.Split(cells[0], ", ")
	}
	assert.Equal(t, targetProtocols, documented)
}

func TestDocsExamplesHold(t *testing.T) {
	parse := func(tag string) model.Declaration {
		key, value, _ := strings.Cut(tag, " = ")
		return Parse(nlb, enabled(key, value))
	}
	for typed, cells := range table(t, "Accepted spellings") {
		assert.Empty(t, parse(typed).Errors)
		assert.Equal(t, parse(cells[0]), parse(typed))
	}
	assert.Contains(t, manual(t), "\n"+parse("elbsync:listener:443 = target-type=instanse").Errors[0]+"\n")
}
