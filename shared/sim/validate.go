package sim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// Validation is what elbsync makes of a resource's tags.
type Validation struct {
	// Mode is empty when the enabled tag's value is wrong.
	Mode api.Mode `json:"mode"`
	// Errors holds what makes the declaration invalid, or what ELB would refuse as a tag.
	Errors []string `json:"errors"`
	// Warnings holds what is valid but often not meant.
	Warnings []string `json:"warnings"`
	// Listeners has a line for each listener: its port, then its settings with the defaults filled in.
	Listeners []string `json:"listeners"`
}

// Validate reads tags as the functions would. It needs no AWS, so it cannot tell whether
// a certificate exists, or a load balancer is internal.
func Validate(kind api.Kind, resourceTags map[string]string) Validation {
	parsed := tags.Parse(kind, resourceTags)
	v := Validation{Mode: parsed.Mode, Errors: append([]string{}, parsed.Errors...), Warnings: []string{}, Listeners: []string{}}
	for _, key := range slices.Sorted(maps.Keys(resourceTags)) {
		if err := awssim.CheckTags(map[string]string{key: resourceTags[key]}); err != nil && tags.IsOurs(key) {
			v.Errors = append(v.Errors, "ELB would refuse this: "+strings.TrimPrefix(err.Error(), "api error ValidationError: "))
		}
	}
	if parsed.Mode == api.ModeOff {
		v.Warnings = append(v.Warnings, api.TagEnabled+" is not true or observe, so elbsync leaves the resource alone")
	}
	for _, l := range parsed.Declaration.Listeners {
		v.Listeners = append(v.Listeners, describe(l))
		if kind == api.KindNetwork && hairpins(l) {
			v.Warnings = append(v.Warnings, fmt.Sprintf("%s%d: if the load balancer is internal, its own targets cannot call it "+
				"while client IP preservation is on; if they must, add attribute.%s=false", api.TagListener, l.Port, preserveClientIP))
		}
	}
	return v
}

const preserveClientIP = "preserve_client_ip.enabled"

// hairpins reports whether client IP preservation is on, and could be switched off.
func hairpins(l tags.Listener) bool {
	if l.Shape.Protocol != "TCP" && l.Shape.Protocol != "TLS" {
		return false
	}
	if value, ok := l.Attributes[preserveClientIP]; ok {
		return strings.EqualFold(value, "true")
	}
	return l.Shape.TargetType == tags.TargetInstance
}

func describe(l tags.Listener) string {
	line := fmt.Sprintf("%d:", l.Port)
	word := func(key, value string) {
		if value != "" {
			line += " " + key + "=" + value
		}
	}
	number := func(key string, value int32) {
		if value != 0 {
			word(key, fmt.Sprint(value))
		}
	}
	word("protocol", l.Protocol)
	word("certificate", l.Certificate)
	word("tls-policy", l.TLSPolicy)
	word("alpn", l.ALPN)
	number("redirect-to", l.RedirectTo)
	number("target-port", l.TargetPort)
	word("target-protocol", l.Shape.Protocol)
	word("protocol-version", l.Shape.ProtocolVersion)
	word("target-type", l.Shape.TargetType)
	word("ip-address-type", l.Shape.AddressType)
	word("health-protocol", l.Health.Protocol)
	word("health-port", l.Health.Port)
	word("health-path", l.Health.Path)
	word("health-matcher", l.Health.Matcher)
	number("health-interval", l.Health.Interval)
	number("health-timeout", l.Health.Timeout)
	number("healthy-threshold", l.Health.HealthyThreshold)
	number("unhealthy-threshold", l.Health.UnhealthyThreshold)
	for _, name := range slices.Sorted(maps.Keys(l.Attributes)) {
		line += " attribute." + name + "=" + l.Attributes[name]
	}
	return line
}
