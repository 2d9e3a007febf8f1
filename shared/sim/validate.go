package sim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// Validation is what elbsync makes of a resource's tags.
type Validation struct {
	// Mode is empty when the enabled tag's value is wrong.
	Mode api.Mode `json:"mode"`
	// Errors holds what makes the declaration invalid, or what ELB would refuse.
	Errors []string `json:"errors"`
	// Warnings holds what is valid but often not meant.
	Warnings []string `json:"warnings"`
	// Listeners has a line for each listener: its port, then its settings with the defaults filled in.
	Listeners []string `json:"listeners"`
	// Selector holds the tags that an instance must have.
	Selector map[string]string `json:"selector"`
}

// IsElbsyncTag reports whether key is one of elbsync's tags, or a mistyping of one.
func IsElbsyncTag(key string) bool { return tags.IsOurs(key) }

// Validate reads tags as the functions would, and also refuses what ELB always refuses. Tags that ELB
// could not store are refused unread. It needs no AWS, so it cannot tell whether a certificate exists,
// or a load balancer is internal.
func Validate(kind api.Kind, resourceTags map[string]string) Validation {
	v := Validation{Errors: []string{}, Warnings: []string{}, Listeners: []string{}, Selector: map[string]string{}}
	if refusals := tags.SizeRefusals(resourceTags); len(refusals) > 0 {
		enabled := lo.PickBy(resourceTags, func(key, _ string) bool { return strings.EqualFold(key, api.TagEnabled) })
		v.Mode, v.Errors = tags.Parse(kind, enabled).Mode, refusals
		return v
	}
	parsed := tags.Parse(kind, resourceTags)
	v.Mode = parsed.Mode
	match, _ := parsed.Members.Selector.Split()
	maps.Copy(v.Selector, match)
	v.Errors = append(v.Errors, slices.Concat(parsed.Errors, refusedCharacters(resourceTags), tags.Refusals(parsed.Desired))...)
	if parsed.Mode == api.ModeOff {
		v.Warnings = append(v.Warnings, api.TagEnabled+" is not true or observe, so elbsync leaves the resource alone")
	}
	v.Warnings = append(v.Warnings, tags.Cautions(parsed.Desired)...)
	for _, l := range parsed.Listeners {
		group, _ := parsed.OwnGroup(l)
		v.Listeners = append(v.Listeners, describe(l, group))
	}
	return v
}

func refusedCharacters(resourceTags map[string]string) (found []string) {
	for _, key := range slices.Sorted(maps.Keys(resourceTags)) {
		if err := awssim.CheckTags(map[string]string{key: resourceTags[key]}); err != nil && tags.IsOurs(key) {
			found = append(found, "ELB would refuse this: "+strings.TrimPrefix(err.Error(), "api error ValidationError: "))
		}
	}
	return found
}

func describe(l model.Listener, g model.Group) string {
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
	word("certificate", l.TLS.Certificate)
	word("tls-policy", l.TLS.Policy)
	word("alpn", l.TLS.ALPN)
	number("redirect-to", l.Default.Redirect.Port)
	for _, port := range g.Members.Ports {
		number("target-port", port)
	}
	word("target-protocol", g.Shape.Protocol)
	word("protocol-version", g.Shape.ProtocolVersion)
	word("target-type", g.Shape.TargetType)
	word("ip-address-type", g.Shape.AddressType)
	word("health-protocol", g.Health.Protocol)
	word("health-port", g.Health.Port)
	word("health-path", g.Health.Path)
	word("health-matcher", g.Health.Matcher)
	number("health-interval", g.Health.Interval)
	number("health-timeout", g.Health.Timeout)
	number("healthy-threshold", g.Health.HealthyThreshold)
	number("unhealthy-threshold", g.Health.UnhealthyThreshold)
	for _, name := range slices.Sorted(maps.Keys(g.Attributes)) {
		line += " attribute." + name + "=" + g.Attributes[name]
	}
	return line
}
