package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

// differences names the settings that differ, in the words of the tags.
type differences []string

func note[T comparable](d *differences, setting string, have, want T) {
	if have != want {
		*d = append(*d, fmt.Sprintf("%s from %s to %s", setting, orNone(have), orNone(want)))
	}
}

func orNone[T comparable](value T) string {
	var zero T
	if value == zero {
		return "none"
	}
	return fmt.Sprint(value)
}

func (d differences) String() string { return strings.Join(d, ", ") }

// listenerDifference is empty when the listener is as declared.
func listenerDifference(have Listener, want tags.Listener, groupARN, groupName string) string {
	var d differences
	note(&d, "protocol", have.Protocol, want.Protocol)
	if want.Certificate != "" {
		note(&d, "certificate", have.Certificate, want.Certificate)
		note(&d, "tls-policy", have.TLSPolicy, want.TLSPolicy)
		note(&d, "alpn", have.ALPN, want.ALPN)
	}
	note(&d, "redirect-to", have.RedirectTo, want.RedirectTo)
	if groupName != "" && !have.LeadsTo(0, groupARN) {
		d = append(d, "forward to "+groupName)
	}
	if len(d) == 0 {
		return ""
	}
	return fmt.Sprintf("port %d: %s", want.Port, d)
}

// checkDifference is empty when the health check is as declared.
func checkDifference(have, want tags.HealthCheck) string {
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

func describeShapeChange(have, want tags.Shape) string {
	var d differences
	note(&d, "target-protocol", have.Protocol, want.Protocol)
	if have.ProtocolVersion != "" && want.ProtocolVersion != "" {
		note(&d, "protocol-version", have.ProtocolVersion, want.ProtocolVersion)
	}
	note(&d, "target-type", have.TargetType, want.TargetType)
	note(&d, "ip-address-type", have.AddressType, want.AddressType)
	return cmp.Or(d.String(), "the group's fixed settings")
}

// ListenerTag is the key of the tag that declares the port.
func ListenerTag(port int32) string { return fmt.Sprintf("%s%d", api.TagListener, port) }

func describeListener(l tags.Listener, group string) string {
	text := fmt.Sprintf("%s:%d", l.Protocol, l.Port)
	switch {
	case l.RedirectTo != 0:
		return fmt.Sprintf("%s redirects to HTTPS:%d", text, l.RedirectTo)
	case group != "":
		return text + " forwards to " + group
	}
	return text
}

func describeGroup(l tags.Listener) string {
	check := strings.TrimSpace(l.Health.Protocol + " " + l.Health.Path)
	return fmt.Sprintf("%s:%d, %s targets, health check %s", l.Shape.Protocol, l.TargetPort, l.Shape.TargetType, check)
}

func describeAttributes(attributes map[string]string) string {
	var words []string
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		words = append(words, key+"="+attributes[key])
	}
	return strings.Join(words, " ")
}
