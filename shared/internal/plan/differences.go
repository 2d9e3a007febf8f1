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

// describeChange is empty when there is nothing to write to the listener or the rule.
func (s ResourceState) describeChange(c listenerOp) string {
	switch {
	case c.Rule.ARN == "" && c.Priority == 0:
		return fmt.Sprintf("%s:%d %s", c.Want.Protocol, c.Port, s.describeAction(c.Route))
	case c.Rule.ARN == "", c.Priority != 0 && (c.Rewrites || !c.Rule.Route.Equal(c.Route)):
		return s.describeRule(c.Place, c.Route)
	case c.Priority != 0:
		return ""
	}
	d := listenerDifference(c.Have, c.Want)
	from, to := c.Rule.Route, c.Route
	if !c.steered {
		note(&d, "redirect-to", lo.Ternary(isPlainRedirect(from), from.Redirect.Port, 0), to.Redirect.Port)
	}
	if (c.moves() || c.Rewrites) && (c.steered || len(to.Forward) > 0) {
		verb, object := s.actionWords(to)
		d = append(d, verb+" "+object)
	}
	if len(d) == 0 {
		return ""
	}
	lost := lo.Ternary(len(s.certificatesLost(c)) == 0, nil, []string{count(len(s.certificatesLost(c)), "more certificate")})
	return fmt.Sprintf("port %d: %s", c.Port, d) + destroying(lost)
}

func listenerDifference(have model.LiveListener, want model.Listener) (d differences) {
	note(&d, "protocol", have.Protocol, want.Protocol)
	if want.TLS.Certificate != "" {
		note(&d, "certificate", have.TLS.Certificate, want.TLS.Certificate)
		note(&d, "tls-policy", have.TLS.Policy, want.TLS.Policy)
		note(&d, "alpn", have.TLS.ALPN, want.TLS.ALPN)
	}
	return d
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

func (s ResourceState) describeRule(place model.Place, route model.Route) string {
	requests := lo.Ternary(route.Parked(), "parked,", model.DescribeConditions(route.Conditions))
	return fmt.Sprintf("port %d, priority %d: %s %s", place.Port, place.Priority, requests, s.describeAction(route))
}

func (s ResourceState) describeAction(route model.Route) string {
	verb, object := s.actionWords(route)
	return verb + "s " + object
}

func (s ResourceState) actionWords(route model.Route) (verb, object string) {
	switch redirect := route.Redirect; {
	case route.Response != model.Response{}:
		return "respond", fmt.Sprint("with ", route.Response.Code)
	case redirect != model.Redirect{}:
		port := lo.Ternary(redirect.Port == 0, "", fmt.Sprint("HTTPS:", redirect.Port))
		return "redirect", "to " + strings.TrimSpace(port+" "+redirect.Host+redirect.Path)
	}
	groups := lo.Map(route.Forward, func(share model.Share, _ int) string {
		return s.group(share.Group).Name + lo.Ternary(len(route.Forward) > 1 && !route.Parked(), fmt.Sprint(":", share.Weight), "")
	})
	return "forward", "to " + strings.Join(groups, " + ") + lo.Ternary(route.Sticky, " (sticky)", "")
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
