package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// differences names the settings that differ, in the words of the tags.
type differences []string

func note[T comparable](d *differences, setting string, have, want T) {
	orNone := func(value T) string { return lo.Ternary(lo.IsEmpty(value), "none", fmt.Sprint(value)) }
	if have != want {
		*d = append(*d, fmt.Sprintf("%s from %s to %s", setting, orNone(have), orNone(want)))
	}
}

func (d differences) String() string { return strings.Join(d, ", ") }

// listenerDifference is empty when the listener is as declared.
func listenerDifference(have model.LiveListener, want model.Listener, groupARN, groupName string) string {
	var d differences
	note(&d, "protocol", have.Protocol, want.Protocol)
	if want.TLS.Certificate != "" {
		note(&d, "certificate", have.TLS.Certificate, want.TLS.Certificate)
		note(&d, "tls-policy", have.TLS.Policy, want.TLS.Policy)
		note(&d, "alpn", have.TLS.ALPN, want.TLS.ALPN)
	}
	note(&d, "redirect-to", have.RedirectTo, want.Default.Redirect.Port)
	if groupName != "" && !have.LeadsTo(0, groupARN) {
		d = append(d, "forward to "+groupName)
	}
	if len(d) == 0 {
		return ""
	}
	return fmt.Sprintf("port %d: %s", want.Port, d)
}

// healthCheckDifference is empty when the health check is as declared.
func healthCheckDifference(have, want model.HealthCheck) string {
	var d differences
	note(&d, "health-protocol", have.Protocol, want.Protocol)
	note(&d, "health-port", have.Port, want.Port)
	if want.Path != "" { // AWS may keep a path and a matcher that a TCP check does not use
		note(&d, "health-path", have.Path, want.Path)
		note(&d, "health-matcher", have.Matcher, want.Matcher)
	}
	note(&d, "health-interval", have.Interval, want.Interval)
	note(&d, "health-timeout", have.Timeout, want.Timeout)
	note(&d, "healthy-threshold", have.HealthyThreshold, want.HealthyThreshold)
	note(&d, "unhealthy-threshold", have.UnhealthyThreshold, want.UnhealthyThreshold)
	return d.String()
}

func shapeDifference(have, want model.Shape) string {
	var d differences
	note(&d, "target-protocol", have.Protocol, want.Protocol)
	if have.ProtocolVersion != "" && want.ProtocolVersion != "" {
		note(&d, "protocol-version", have.ProtocolVersion, want.ProtocolVersion)
	}
	note(&d, "target-type", have.TargetType, want.TargetType)
	note(&d, "ip-address-type", have.AddressType, want.AddressType)
	return cmp.Or(d.String(), "the group's fixed settings")
}

func describeListener(l model.Listener, group string) string {
	text := fmt.Sprintf("%s:%d", l.Protocol, l.Port)
	switch {
	case l.Default.Redirect.Port != 0:
		return fmt.Sprintf("%s redirects to HTTPS:%d", text, l.Default.Redirect.Port)
	case group != "":
		return text + " forwards to " + group
	}
	return text
}

func describeGroup(g model.Group) string {
	check := strings.TrimSpace(g.Health.Protocol + " " + g.Health.Path)
	return fmt.Sprintf("%s:%d, %s targets, health check %s",
		g.Shape.Protocol, g.Members.Ports[0], g.Shape.TargetType, check)
}

// DescribeAttributes is the detail of a change of attributes.
func DescribeAttributes(attributes map[string]string) string {
	var words []string
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		words = append(words, key+"="+attributes[key])
	}
	return strings.Join(words, " ")
}
