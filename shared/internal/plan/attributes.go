package plan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

// attributeLag is how long after a change was planned a read may still show the value before it.
const attributeLag = 2 * time.Minute

// planAttributes returns the attributes to set, and the memo with the values to remember.
// It looks only at those that are or were declared. have is nil for a group yet to be made.
func planAttributes(want tags.Listener, have map[string]string, memo Memo, now time.Time) (map[string]string, Memo) {
	changes, originals, remembered := map[string]string{}, map[string]string{}, maps.Clone(memo.Originals)
	lagging := now.Sub(memo.ChangedAt) < attributeLag
	if !lagging {
		maps.DeleteFunc(remembered, func(key, _ string) bool { return slices.Contains(memo.Restored, key) })
	}
	for key, value := range want.Attributes {
		current, read := have[key]
		set := read && sameValue(key, current, value)
		if !set {
			changes[key] = value
		}
		original, known := remembered[key]
		switch {
		case known:
			originals[key] = original
		case set: // the original is lost with the table, or was this very value
			originals[key] = cmp.Or(attributeDefault(key, want.Shape), current)
		case read:
			originals[key] = current
		}
	}
	var restored []string
	for _, key := range slices.Sorted(maps.Keys(remembered)) {
		if _, declared := want.Attributes[key]; declared {
			continue
		}
		original := remembered[key]
		if current, read := have[key]; slices.Contains(memo.Restored, key) {
			restored = append(restored, key)
		} else if read && !sameValue(key, current, original) {
			changes[key] = original
		}
		if _, restoring := changes[key]; restoring || lagging {
			originals[key] = original
		}
	}
	if memo.Originals, memo.Restored = originals, restored; len(originals) == 0 {
		memo.Originals = nil // as it reads back from the table
	}
	if len(changes) > 0 {
		memo.ChangedAt = now
	}
	return changes, memo
}

// Taken returns the memo once the step has been taken.
func (m Memo) Taken(step Step) Memo {
	for _, key := range slices.Sorted(maps.Keys(step.Attributes)) {
		if _, declared := step.Want.Attributes[key]; !declared {
			m.Restored = append(slices.Clip(m.Restored), key)
		}
	}
	return m
}

// sameValue ignores letter case where ELB may spell a value its own way.
func sameValue(key, a, b string) bool {
	return a == b || !strings.HasSuffix(key, ".cookie_name") && strings.EqualFold(a, b)
}

// attributeDefault is the value that AWS documents for a new group, or "" if not known here.
func attributeDefault(key string, shape tags.Shape) string {
	udp := strings.HasSuffix(shape.Protocol, "UDP")
	switch key {
	case "preserve_client_ip.enabled":
		return strconv.FormatBool(udp || shape.TargetType == tags.TargetInstance)
	case "deregistration_delay.connection_termination.enabled":
		return strconv.FormatBool(udp)
	}
	return attributeDefaults[key]
}

var attributeDefaults = map[string]string{
	"deregistration_delay.timeout_seconds":        "300",
	"load_balancing.algorithm.anomaly_mitigation": "off",
	"load_balancing.algorithm.type":               "round_robin",
	"load_balancing.cross_zone.enabled":           "use_load_balancer_configuration",
	"proxy_protocol_v2.enabled":                   "false",
	"slow_start.duration_seconds":                 "0",
	"stickiness.app_cookie.duration_seconds":      "86400",
	"stickiness.enabled":                          "false",
	"stickiness.lb_cookie.duration_seconds":       "86400",

	"target_group_health.dns_failover.minimum_healthy_targets.count":                 "1",
	"target_group_health.dns_failover.minimum_healthy_targets.percentage":            "off",
	"target_group_health.unhealthy_state_routing.minimum_healthy_targets.count":      "1",
	"target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage": "off",
	"target_health_state.unhealthy.connection_termination.enabled":                   "true",
	"target_health_state.unhealthy.draining_interval_seconds":                        "0",
}
