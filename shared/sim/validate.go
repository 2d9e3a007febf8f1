package sim

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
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
	// SelectorAny holds the tags that an instance must also have, each with one of several values.
	SelectorAny map[string][]string `json:"selectorAny,omitempty"`
	// PortsTag is the key of the tag in which an instance lists its own ports.
	PortsTag string `json:"portsTag,omitempty"`
	// Groups has a line for each named group: its name, then its whole selector and its settings.
	Groups []string `json:"groups,omitempty"`
	// Rules has a line for each rule: its port and priority, then its conditions and its action.
	Rules []string `json:"rules,omitempty"`
	// AddOns has a line for each name, web ACL and protection.
	AddOns []string `json:"addOns,omitempty"`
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
	match, matchAny := parsed.Members.Selector.Split()
	maps.Copy(v.Selector, match)
	v.SelectorAny, v.PortsTag = matchAny, parsed.Members.PortsTag
	v.Errors = append(v.Errors, slices.Concat(parsed.Errors, refusedCharacters(resourceTags), tags.Refusals(parsed.Desired))...)
	if parsed.Mode == api.ModeOff {
		v.Warnings = append(v.Warnings, api.TagEnabled+" is not true or observe, so elbsync leaves the resource alone")
	}
	v.Warnings = append(v.Warnings, tags.Cautions(parsed.Desired)...)
	for _, l := range parsed.Listeners {
		v.Listeners = append(v.Listeners, tags.DescribeListener(parsed, l))
		for _, rule := range l.Rules {
			v.Rules = append(v.Rules, tags.DescribeRule(l.Port, rule))
		}
	}
	for _, kind := range api.AddOnKinds() {
		v.Errors = append(v.Errors, lo.Compact([]string{parsed.AddOns[kind].Error})...)
		for _, value := range parsed.AddOns[kind].Values {
			v.AddOns = append(v.AddOns, strings.TrimPrefix(kind.Tag(), api.TagPrefix)+" "+value)
		}
	}
	for _, g := range parsed.Groups {
		if g.ID.Named() {
			v.Groups = append(v.Groups, tags.DescribeGroup(g))
		}
	}
	return v
}

func refusedCharacters(resourceTags map[string]string) (found []string) {
	for _, key := range slices.Sorted(maps.Keys(resourceTags)) {
		if err := awssim.CheckTags(map[string]string{key: resourceTags[key]}); err != nil && tags.IsOurs(key) {
			found = append(found, "ELB would refuse this: "+strings.TrimPrefix(err.Error(), "api error ValidationError: ")+queryAdvice(key, resourceTags[key]))
		}
	}
	return found
}

var healthPathWithQuery = regexp.MustCompile(`(?i)health[-_]path\s*=\s*\S*\?`)

func queryAdvice(key, value string) string {
	if healthPathWithQuery.MatchString(key + "=" + value) {
		return "; give the health path's query as health-query=a=1+b=2"
	}
	return ""
}
