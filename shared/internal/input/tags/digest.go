package tags

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// digest identifies a declaration. It is stored, so the text that is hashed must never change for
// tags that a release accepted. A new setting is appended to the text only where it is used.
func digest(members model.Members, ports []int32, d model.Desired) string {
	var parts []string
	for _, l := range d.Listeners {
		g, _ := d.OwnGroup(l)
		parts = append(parts, fmt.Sprintf("{%d %s %s %s %s %d %s}",
			l.Port, l.Protocol, l.TLS.Certificate, l.TLS.Policy, l.TLS.ALPN, l.Default.Redirect.Port, groupText(g)))
		parts = append(parts, routingText(l, g)...)
	}
	if members.Strict {
		parts = append(parts, "strict")
	}
	for _, g := range d.Groups {
		if g.ID.Named() {
			parts = append(parts, fmt.Sprintf("group{%s %s}", g.ID, groupText(g)))
		}
		parts = append(parts, groupExtrasText(g, members)...)
	}
	match, matchAny := members.Selector.Split()
	if len(matchAny) > 0 {
		parts = append(parts, fmt.Sprintf("match-any%q", matchAny))
	}
	hash := sha256.Sum256(fmt.Appendf(nil, "{%v %d %d %v [%s]}",
		match, members.Interface, members.MinHealthy, ports, strings.Join(parts, " ")))
	return hex.EncodeToString(hash[:8])
}

// groupText has what the first release knew of a group.
func groupText(g model.Group) string {
	s, h := g.Shape, g.Health
	return fmt.Sprintf("%d {%s %s %s %s} {%s %s %s %s %d %d %d %d} %v", lo.FirstOrEmpty(g.Members.Ports),
		s.Protocol, s.ProtocolVersion, s.TargetType, s.AddressType,
		h.Protocol, h.Port, h.Path, h.Matcher, h.Interval, h.Timeout, h.HealthyThreshold, h.UnhealthyThreshold,
		g.Attributes) // fmt prints maps in key order
}

func groupExtrasText(g model.Group, resource model.Members) (parts []string) {
	m := g.Members
	if !m.Selector.Equal(resource.Selector) || m.Interface != resource.Interface || m.MinHealthy != resource.MinHealthy || m.PortsTag != "" {
		parts = append(parts, fmt.Sprintf("members{%s %q %d %d %q}", g.ID, map[string][]string(m.Selector), m.Interface, m.MinHealthy, m.PortsTag))
	}
	if g.AutoReplace || g.Optional {
		parts = append(parts, fmt.Sprintf("life{%s %t %t}", g.ID, g.AutoReplace, g.Optional))
	}
	// Only a tag of its own can put a space in a value, which unquoted could pass for two attributes.
	if slices.ContainsFunc(lo.Values(g.Attributes), func(value string) bool { return strings.Contains(value, " ") }) {
		parts = append(parts, fmt.Sprintf("attributes{%s %q}", g.ID, g.Attributes))
	}
	return parts
}

func routingText(l model.Listener, own model.Group) (parts []string) {
	a := l.Default
	if own.ID == "" && len(a.Forward) > 0 || a.Redirect.Host != "" || a.Redirect.Path != "" || a.Response != (model.Response{}) {
		parts = append(parts, "default"+actionText(a))
	}
	for _, rule := range l.Rules {
		conditions := lo.Map(rule.Conditions, func(c model.Condition, _ int) string { return fmt.Sprintf("%s %q %q", c.Field, c.Header, c.Values) })
		parts = append(parts, fmt.Sprintf("rule{%d %v %s}", rule.Priority, conditions, actionText(rule.Action)))
	}
	if len(l.ExtraCertificates)+len(l.Attributes) > 0 {
		parts = append(parts, fmt.Sprintf("listener{%q %q}", l.ExtraCertificates, l.Attributes))
	}
	return parts
}

func actionText(a model.Action) string {
	return fmt.Sprintf("{%q %d %q %q %d %q %q}", describeForward(a.Forward),
		a.Redirect.Port, a.Redirect.Host, a.Redirect.Path, a.Response.Code, a.Response.ContentType, a.Response.Body)
}
