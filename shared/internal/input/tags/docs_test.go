package tags

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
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

func settingRows(t *testing.T) map[string][]string {
	t.Helper()
	return lo.Assign(table(t, "Listener settings"), table(t, "Group settings"))
}

func TestDocsListEveryTag(t *testing.T) {
	rows := table(t, "The tags")
	assert.Len(t, rows, len(allTagWords)+2)
	for _, word := range append([]string{wordGuard, wordDrainReason}, allTagWords...) {
		require.Contains(t, rows, tagForm(word))
	}
	assert.Contains(t, rows[api.TagPorts][1], portSpan.String())
	assert.Equal(t, interfaceSpan.String(), rows[api.TagInterface][1])
	assert.Equal(t, minHealthySpan.String(), rows[api.TagMinHealthy][1])
	assert.Contains(t, rows[api.TagMinHealthy][2], fmt.Sprintf("Default %d.", Parse(nlb, nil).Members.MinHealthy))
}

func TestDocsGiveEveryDefault(t *testing.T) {
	rows, keys := settingRows(t), keyForms(slices.Concat(listenerKeys, groupKeys))
	assert.ElementsMatch(t, keyForms(listenerKeys), lo.Keys(table(t, "Listener settings")))
	assert.ElementsMatch(t, keyForms(groupKeys), lo.Keys(table(t, "Group settings")))
	for column, kind := range []api.Kind{nlb, alb} {
		l := listenerOf(t, kind, "")
		shape, health := l.Shape, l.Health
		actual := map[string]string{
			keyProtocol:           l.Protocol,
			keyCertificate:        l.TLS.Certificate,
			keyTLSPolicy:          l.TLS.Policy,
			keyALPN:               l.TLS.ALPN,
			keyTargetPort:         fmt.Sprint(l.Members.Ports[0]),
			keyMinHealthy:         fmt.Sprint(l.Members.MinHealthy),
			keyInterface:          fmt.Sprint(l.Members.Interface),
			keyReplace:            lo.Ternary(l.AutoReplace, replaceAuto, replaceHold),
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
		for _, key := range keys {
			require.Contains(t, rows, key)
			assert.Equal(t, actual[key], strings.TrimPrefix(rows[key][column], "none"), "%s on %s", key, kind)
		}
	}
}

func TestDocsGiveEveryRange(t *testing.T) {
	rows := settingRows(t)
	words := func(choices []string) string { return strings.Join(choices, ", ") }
	for key, accepted := range map[string][]string{
		keyProtocol:           {"NLB: " + words(families[nlb].protocols), "ALB: " + words(families[alb].protocols)},
		keyHealthProtocol:     {"NLB: " + words(families[nlb].healthProtocols), "ALB: " + words(families[alb].healthProtocols)},
		keyTLSPolicy:          {defaultTLSPolicy},
		keyALPN:               {words(alpnPolicies)},
		keyProtocolVersion:    {words(protocolVersions)},
		keyHealthPath:         {defaultGRPCPath},
		keyHealthMatcher:      {"NLB: " + families[nlb].httpCodes.String(), "ALB: " + families[alb].httpCodes.String(), grpcCodes.String(), defaultGRPCMatcher},
		keyMinHealthy:         {minHealthySpan.String()},
		keyInterface:          {interfaceSpan.String()},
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

func TestDocsListEveryAction(t *testing.T) {
	rows := table(t, "Actions")
	assert.ElementsMatch(t, actionKeys, lo.Keys(rows))
	assert.Contains(t, rows[keyForward][0], weightSpan.String())
	assert.Contains(t, rows[keyRespondType][0], strings.Join(contentTypes, ", "))
	assert.Contains(t, table(t, "The tags")[tagForm(wordRule)][2], prioritySpan.String())
}

func TestDocsConditionsHold(t *testing.T) {
	rows := table(t, "Conditions")
	assert.ElementsMatch(t, keyForms(conditionKeys), lo.Keys(rows))
	for key, cells := range rows {
		got := valid(t, alb, "listener:80 =", "rule:80:1 = respond=200 "+key+"="+cells[0])
		assert.Equal(t, strings.Fields(cells[1]), got.Listeners[0].Rules[0].Conditions[0].Values)
	}
}

func TestDocsWebShopHolds(t *testing.T) {
	_, example, _ := strings.Cut(manual(t), "two rules:\n\n```\n")
	example, _, _ = strings.Cut(example, "\n```")
	got := Parse(alb, typed(strings.Split(strings.ReplaceAll(example, api.TagPrefix, ""), "\n")...))
	require.Empty(t, got.Errors)
	assert.Len(t, got.Groups, 3)
	assert.Empty(t, Cautions(got.Desired))
}
