package elbsync

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// contextFrom reads KEY=VALUE words, with keys as they follow the prefix.
func contextFrom(words string) map[string]any {
	context := map[string]any{}
	for word := range strings.FieldsSeq(words) {
		key, value, _ := strings.Cut(word, "=")
		context[contextPrefix+key] = value
	}
	return context
}

func TestWrongContextNamesTheKeyAndTheChoices(t *testing.T) {
	const vpc = "vpc-id=vpc-0123abcd "
	for words, want := range map[string]string{
		"mode=dry":                 `elbsync:mode cannot be "dry"; accepted: sync, observe`,
		"mode=":                    `elbsync:mode cannot be ""; accepted: sync, observe`,
		"architecture=amd64":       `elbsync:architecture cannot be "amd64"; accepted: arm64, x86_64`,
		"dns-mode=on":              `elbsync:dns-mode cannot be "on"; accepted: authoritative, resolver, off`,
		"sweep-interval=90s":       `elbsync:sweep-interval cannot be "90s"; accepted: whole minutes from 1m to 1h`,
		"sweep-interval=0m":        "whole minutes from 1m to 1h",
		"sweep-interval=61m":       "whole minutes from 1m to 1h",
		"sweep-interval=5":         "whole minutes from 1m to 1h",
		"dns-poll-interval=1500ms": "whole seconds from 1s to 1h",
		"dns-poll-interval=0s":     "whole seconds from 1s to 1h",
		"dns-settle=-1s":           "whole seconds from 0s to 24h",
		"dns-timeout=25h":          "whole seconds from 1s to 24h",
		"dns-resolver=10.0.0.2":    "HOST:PORT",
		"dns-resolver=:53":         "HOST:PORT",
		"dns-resolver=ns:0":        "HOST:PORT",
		"dns-resolver=ns:65536":    "HOST:PORT",
		"dns-resolver=${Token}:53": "HOST:PORT",
		"alarm-topic=alerts":       "SNS topic's ARN",
		"log-retention=31":         "numbers of days: 1, 3, 5",
		"log-retention=30d":        "numbers of days: 1, 3, 5",
		"kms-key=alias/logs":       "not an alias",
		"permissions-boundary=a:b": "name or ARN",
		"copy-tags=部门":             "Latin-1",
		"copy-tags=" + strings.Repeat("a", 100) + "," + strings.Repeat("b", 100): "200 characters in all",
		"copy-tags=elbsync:enabled":  "none may start with",
		"vpc-id=subnet-0123abcd":     "such as vpc-",
		vpc + "subnet-ids=":          "such as subnet-",
		vpc:                          "elbsync:vpc-id needs elbsync:subnet-ids",
		"subnet-ids=subnet-0123abcd": "elbsync:subnet-ids needs elbsync:vpc-id",
		"dnsmode=off":                "elbsync:dnsmode is unknown; the nearest is elbsync:dns-mode; accepted after elbsync: mode, architecture",
		"Mode=observe":               "elbsync:Mode is unknown; the nearest is elbsync:mode",

		"security-group-ids=sg-0123abcd":          "elbsync:security-group-ids needs elbsync:vpc-id and elbsync:subnet-ids",
		"dns-poll-interval=1s dns-timeout=2001s":  "more than 2000 times elbsync:dns-poll-interval",
		"dns-mode=resolver dns-timeout=2m":        "elbsync:dns-settle (2m0s) must be shorter than elbsync:dns-timeout",
		"security-group-ids=sg-0123abcd;sg-0123a": "separated by commas",

		"security-group-ids=sg-00000001,sg-00000002,sg-00000003,sg-00000004,sg-00000005,sg-00000006": "1 to 5 ids",
	} {
		_, err := readContext(contextFrom(words))
		assert.ErrorContains(t, err, want, words)
	}
}

func TestEveryWrongKeyIsReportedAtOnce(t *testing.T) {
	_, err := readContext(map[string]any{"elbsync:dns-mode": false, "elbsync:dns-settle": 120.0, "ElbSync:mode": "observe"})
	assert.ErrorContains(t, err, `elbsync:dns-mode cannot be "false"`)
	assert.ErrorContains(t, err, `elbsync:dns-settle cannot be "120"`)
	assert.ErrorContains(t, err, "ElbSync:mode is unknown; the nearest is elbsync:mode")
}

func TestAcceptedContext(t *testing.T) {
	context := contextFrom("mode=Observe sweep-interval=1h dns-resolver=[fd00::2]:53 dns-settle=0s dns-poll-interval=1s " +
		"dns-timeout=2000s vpc-id=vpc-0123abcd subnet-ids=subnet-0123abcd,subnet-0123abcd")
	context["@aws-cdk/core:checkSecretUsage"] = true
	cfg, err := readContext(context)
	require.NoError(t, err)
	assert.EqualValues(t, "observe", cfg.settings.Mode)
	assert.Equal(t, "[fd00::2]:53", cfg.settings.DNS.Resolver)
	assert.Equal(t, []string{"subnet-0123abcd"}, cfg.subnets)
}

func TestManualListsEveryKeyWithItsDefault(t *testing.T) {
	defaults, err := readContext(nil)
	require.NoError(t, err)
	var keys, documented []string
	for _, key := range defaults.keys() {
		keys = append(keys, contextPrefix+key.Key)
	}
	stated := map[string]any{}
	rows := regexp.MustCompile("(?m)^\\| `(elbsync:[^`]+)` \\| (?:`([^`]+)`)?")
	for _, row := range rows.FindAllStringSubmatch(string(readFile(t, "../../docs/deploying.md")), -1) {
		documented = append(documented, row[1])
		if row[2] != "" {
			stated[row[1]] = row[2]
		}
	}
	assert.Equal(t, keys, documented)
	got, err := readContext(stated)
	require.NoError(t, err)
	assert.Equal(t, defaults, got)
}
