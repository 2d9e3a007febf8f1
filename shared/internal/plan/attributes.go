package plan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// Attributes returns the attributes to set, and the record with the values to remember before that.
// It looks only at attributes that are or were declared. For a group that does not exist yet, have is nil.
// A listener has no shape.
func Attributes(
	want, have map[string]string, shape model.Shape, record model.AttributeRecord, now time.Time,
) (map[string]string, model.AttributeRecord) {
	lagging := attributeLag.MayHide(record.ChangedAt, now)
	remembered, wereRestored := maps.Clone(record.Originals), record.Restored
	if !lagging {
		maps.DeleteFunc(remembered, func(key, _ string) bool { return slices.Contains(wereRestored, key) })
	}
	changes := map[string]string{}
	record.Originals, record.Restored = map[string]string{}, nil
	record.Written = lo.PickBy(record.Written, func(key, value string) bool {
		return want[key] == value && !lo.HasKey(have, key)
	})

	for key, value := range want {
		current, read := have[key]
		alreadySet := read && sameValue(key, current, value)
		justRestored := lagging && slices.Contains(wereRestored, key) // The read may date from before that.
		if (!alreadySet || justRestored) && !lo.HasKey(record.Written, key) {
			changes[key] = value
		}
		switch original, known := remembered[key]; {
		case known:
			record.Originals[key] = original
		case isHeader(key) && (alreadySet || !read): // A listener has no such header until it is given one.
			record.Originals[key] = ""
		case alreadySet: // The original was lost with the table, or was this very value.
			record.Originals[key] = cmp.Or(attributeDefault(key, shape), current)
		case read:
			record.Originals[key] = current
		}
		delete(remembered, key)
	}
	// What is left is no longer declared. It is written back once, and remembered until reads show that.
	for _, key := range slices.Sorted(maps.Keys(remembered)) {
		if current, read := have[key]; slices.Contains(wereRestored, key) {
			record.Restored = append(record.Restored, key)
		} else if read && !sameValue(key, current, remembered[key]) {
			changes[key] = remembered[key]
		}
		if _, restoring := changes[key]; restoring || lagging {
			record.Originals[key] = remembered[key]
		}
	}
	if len(changes) > 0 {
		record.ChangedAt = now
	}
	return changes, record
}

// AfterAttributes returns the record once the changes have been written.
func AfterAttributes(want, have, changes map[string]string, record model.AttributeRecord) model.AttributeRecord {
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		if _, declared := want[key]; !declared {
			record.Restored = append(slices.Clip(record.Restored), key)
		} else if !lo.HasKey(have, key) { // No read will ever confirm it, so it must not be written in every pass.
			record.Written = lo.Assign(record.Written, map[string]string{key: changes[key]})
		}
	}
	return record
}

// sameValue ignores letter case where ELB may spell a value its own way.
func sameValue(key, a, b string) bool {
	return a == b || !strings.HasSuffix(key, ".cookie_name") && !isHeader(key) && strings.EqualFold(a, b)
}

func isHeader(key string) bool {
	return strings.HasSuffix(key, ".header_name") || strings.HasSuffix(key, ".header_value")
}

// attributeDefault is the value that AWS documents for a new group or listener, or "" if not known here.
func attributeDefault(key string, shape model.Shape) string {
	udp := strings.HasSuffix(shape.Protocol, "UDP")
	switch key {
	case "preserve_client_ip.enabled":
		return strconv.FormatBool(udp || shape.TargetType == model.TargetInstance)
	case "deregistration_delay.connection_termination.enabled":
		return strconv.FormatBool(udp)
	case "target_health_state.unhealthy.connection_termination.enabled":
		return strconv.FormatBool(!udp) // It cannot be enabled for UDP.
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

	"routing.http.response.server.enabled": "true",
	"tcp.idle_timeout.seconds":             "350",

	"target_group_health.dns_failover.minimum_healthy_targets.count":                 "1",
	"target_group_health.dns_failover.minimum_healthy_targets.percentage":            "off",
	"target_group_health.unhealthy_state_routing.minimum_healthy_targets.count":      "1",
	"target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage": "off",
	"target_health_state.unhealthy.draining_interval_seconds":                        "0",
}

// WithDeclared returns the attributes together with those that were declared before, at the values that the group has.
func WithDeclared(added, have map[string]string, record model.AttributeRecord) map[string]string {
	return lo.Assign(lo.PickByKeys(have, lo.Without(lo.Keys(record.Originals), record.Restored...)), record.Written, added)
}
