package tags

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
)

// assertEach expects one message for each of the wanted parts, in order.
func assertEach(t *testing.T, want, got []string, about string) {
	t.Helper()
	require.Len(t, got, len(want), about)
	for i := range want {
		assert.Contains(t, got[i], want[i], about)
	}
}

func TestWhatELBRefusesIsNamedButStaysAValidDeclaration(t *testing.T) {
	const (
		least  = "attribute.load_balancing.algorithm.type=least_outstanding_requests "
		random = "attribute.load_balancing.algorithm.type=Weighted_Random "
		health = "attribute.target_group_health."
	)
	for settings, want := range map[string][]string{
		least + "attribute.slow_start.duration_seconds=30s":                   {"slow_start.duration_seconds=30 with"},
		least + "attribute.slow_start.duration_seconds=0":                     nil,
		least + "attribute.stickiness.enabled=true":                           nil,
		random + "attribute.stickiness.enabled=True":                          {"stickiness.enabled=true with"},
		random + "attribute.slow_start.duration_seconds=30":                   {"slow_start.duration_seconds=30 with"},
		random + "attribute.stickiness.enabled=false":                         nil,
		"attribute.slow_start.duration_seconds=30":                            nil,
		"attribute.stickiness.app_cookie.cookie_name=AWSALBAPP-1":             {"does not start with AWSALB"},
		"attribute.stickiness.app_cookie.cookie_name=MYAWSALB":                nil,
		health + "dns_failover.minimum_healthy_targets.count=1001":            {"at most 1000"},
		health + "dns_failover.minimum_healthy_targets.count=1000":            nil,
		health + "dns_failover.minimum_healthy_targets.count=off":             nil,
		health + "unhealthy_state_routing.minimum_healthy_targets.count=1001": {"at most 1000"},
		"health-path=/santé":                                                  {"elbsync:listener:80: ELB would refuse health-path=/santé"},
		cert:                                                                  nil,
		cert + "+" + certARN:                                                  {"2 certificates"},
	} {
		d := Parse(alb, enabled(api.TagListener+"80", settings))
		assert.True(t, d.Valid(), settings)
		assertEach(t, want, Refusals(d.Desired), settings)
	}
}

func TestSizeRefusals(t *testing.T) {
	tags := map[string]string{"aws:cloudformation:stack-name": "a", strings.Repeat("é", 128): strings.Repeat("é", 256)}
	for i := range 49 {
		tags[fmt.Sprint(i)] = ""
	}
	assert.Empty(t, SizeRefusals(tags))
	tags["one more"] = ""
	assertEach(t, []string{"51 tags"}, SizeRefusals(tags), "count")
	assertEach(t, []string{"a: ELB would refuse a value of 257", "a key of 129"},
		SizeRefusals(map[string]string{"a": strings.Repeat("v", 257), strings.Repeat("k", 129): ""}), "lengths")
}
