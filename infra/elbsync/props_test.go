package elbsync

import (
	"reflect"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/internal/stackconfig"
)

func TestEveryKeyHasAPropertyAndEveryPropertyAKey(t *testing.T) {
	fields := Props{}.fields()
	assert.Equal(t, lo.Map(new(config).keys(), func(k stackconfig.Setting, _ int) string { return k.Key }),
		lo.Map(fields, func(f field, _ int) string { return f.key }))
	assert.Equal(t, lo.Map(reflect.VisibleFields(reflect.TypeFor[Props]()), func(f reflect.StructField, _ int) string { return f.Name }),
		lo.Map(fields, func(f field, _ int) string { return f.name }))
	manual := string(readFile(t, "../../docs/construct.md"))
	for _, f := range fields {
		assert.Contains(t, manual, "| `"+f.name+"` | `"+f.key+"` |")
	}
}

func TestPropsMeanWhatTheirContextKeysMean(t *testing.T) {
	for words, props := range map[string]*Props{
		"": nil,
		"vpc-id=vpc-0123abcd subnet-ids=subnet-0123abcd": {VpcID: "vpc-0123abcd", SubnetIDs: []string{"subnet-0123abcd"}},
		"auto-scaling=off dns-settle=0s":                 {AutoScaling: new(false), DNSSettle: new(time.Duration(0))},

		"mode=observe architecture=x86_64 sweep-interval=10m dns-mode=resolver dns-resolver=ns:53 dns-poll-interval=20s dns-settle=90s " +
			"dns-timeout=70m auto-scaling=on hosted-zones=ZA,ZB add-ons=waf,shield copy-tags=A,B vpc-id=vpc-0123abcd subnet-ids=subnet-0123abcd " +
			"security-group-ids=sg-0123abcd alarm-topic=" + testTopic + " log-retention=7 kms-key=" + testKey + " permissions-boundary=Boundary": {
			Mode: Observe, Architecture: AMD64, SweepInterval: 10 * time.Minute, DNSMode: DNSResolver, DNSResolver: "ns:53",
			DNSPollInterval: 20 * time.Second, DNSSettle: new(90 * time.Second), DNSTimeout: 70 * time.Minute, AutoScaling: new(true),
			HostedZones: []string{"ZA", "ZB"}, AddOns: []AddOn{WAF, Shield}, CopyTags: []string{"A", "B"},
			VpcID: "vpc-0123abcd", SubnetIDs: []string{"subnet-0123abcd"}, SecurityGroupIDs: []string{"sg-0123abcd"},
			AlarmTopic: testTopic, LogRetentionDays: 7, KMSKey: testKey, PermissionsBoundary: "Boundary",
		},
	} {
		want, err := readContext(contextFrom(words))
		require.NoError(t, err)
		// The app goes from the context to Props and back, which must lose nothing.
		for _, given := range []*Props{props, want.props()} {
			got, err := given.config()
			require.NoError(t, err)
			assert.Equal(t, want, got, words)
		}
	}
}

func TestWrongPropsAreNamedAsTheUserWroteThem(t *testing.T) {
	_, err := (&Props{Mode: "dry", SweepInterval: 90 * time.Second, AddOns: []AddOn{"dns"}, LogRetentionDays: -1}).config()
	assert.ErrorContains(t, err, `Props.Mode cannot be "dry"; accepted: sync, observe`)
	assert.ErrorContains(t, err, `Props.SweepInterval cannot be "1m30s"; accepted: whole minutes`)
	assert.ErrorContains(t, err, `Props.AddOns cannot be "dns"`)
	assert.ErrorContains(t, err, `Props.LogRetentionDays cannot be "-1"`)
	_, err = (&Props{VpcID: "vpc-0123abcd"}).config()
	assert.EqualError(t, err, "Props.VpcID needs Props.SubnetIDs too")
}
