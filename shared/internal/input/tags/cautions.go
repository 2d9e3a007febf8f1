package tags

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

const httpsPort = 443

// Cautions lists what is valid in the listeners, rules and groups, but often not meant.
func Cautions(d model.Desired) []string {
	var found []string
	note := func(tag string, texts ...string) {
		for _, text := range lo.Compact(texts) {
			found = append(found, tag+": "+text)
		}
	}
	for _, l := range d.Listeners {
		g, _ := d.OwnGroup(l)
		if g.Optional {
			// Its settings are only defaults, and most often it never exists.
			g = model.Group{}
		}
		note(model.ListenerTag(l.Port), hairpin(g), uncheckedUDP(g), plainListener(l), plainTargets(g, []model.Listener{l}),
			lostRedirect(l.Default.Redirect, d), unsupportedAttribute(g))
		for i, rule := range l.Rules {
			note(model.Place{Port: l.Port, Priority: rule.Priority}.Tag(), shadowed(rule, l.Rules[:i]), lostRedirect(rule.Action.Redirect, d))
		}
	}
	for _, g := range namedGroups(d) {
		from := forwarders(d, g.ID)
		note(g.ID.Tag(), unused(g, from), hairpin(g), uncheckedUDP(g), plainTargets(g, from), unsupportedAttribute(g))
	}
	return found
}

func namedGroups(d model.Desired) []model.Group {
	return lo.Filter(d.Groups, func(g model.Group, _ int) bool { return g.ID.Named() })
}

// forwarders returns the listeners that name the group, themselves or in a rule.
func forwarders(d model.Desired, id model.GroupID) []model.Listener {
	return lo.Filter(d.Listeners, func(l model.Listener, _ int) bool {
		return slices.ContainsFunc(l.AllRules(), func(rule model.Rule) bool { return rule.Action.Names(id) })
	})
}

func unused(g model.Group, from []model.Listener) string {
	if len(from) > 0 {
		return ""
	}
	return fmt.Sprintf("nothing forwards to it, so ELB does not check its targets; add %s=%s to a listener or a rule", keyForward, g.ID)
}

// shadowed warns when one earlier rule takes every request that this one would.
func shadowed(rule model.Rule, earlier []model.Rule) string {
	first, found := lo.Find(earlier, func(other model.Rule) bool {
		return len(other.Conditions) > 0 && lo.EveryBy(other.Conditions, func(wide model.Condition) bool {
			return slices.ContainsFunc(rule.Conditions, func(narrow model.Condition) bool { return covers(wide, narrow) })
		})
	})
	if !found {
		return ""
	}
	return fmt.Sprintf("no request reaches it, because the rule with the priority %d takes them all first; give this one a lower number", first.Priority)
}

func covers(wide, narrow model.Condition) bool {
	return wide.Field == narrow.Field && wide.Header == narrow.Header &&
		lo.EveryBy(narrow.Values, func(value string) bool { return accepts(wide, value) })
}

// hairpin warns when client IP preservation is on, and could be switched off.
func hairpin(g model.Group) string {
	value, given := g.Attributes[preserveClientIP]
	preserved := value == "true" || !given && g.Shape.TargetType == model.TargetInstance
	if !preserved || g.Shape.Protocol != protoTCP && g.Shape.Protocol != protoTLS {
		return ""
	}
	return "if the load balancer is internal, its own targets cannot call it while client IP preservation is on; " +
		"if they must, add " + attributePrefix + preserveClientIP + "=false"
}

func uncheckedUDP(g model.Group) string {
	if g.Shape.Protocol != protoUDP || g.Health.Protocol != protoTCP || g.Health.Port != trafficPort {
		return ""
	}
	return "the health check uses TCP on the UDP port, so a target that answers only UDP is never healthy; " +
		"set health-port to a port that answers TCP or HTTP"
}

func plainListener(l model.Listener) string {
	if l.Port != httpsPort || l.Protocol != protoHTTP {
		return ""
	}
	return "the listener takes plain HTTP on port 443, where clients send HTTPS; add certificate=ARN"
}

// plainTargets warns of traffic, or else of a health check, that reaches the targets' port 443 without TLS.
func plainTargets(g model.Group, from []model.Listener) string {
	decrypted := slices.ContainsFunc(from, func(l model.Listener) bool { return l.Protocol == protoTLS })
	to443 := slices.Contains(g.Members.Ports, httpsPort)
	checks443 := g.Health.Port == strconv.Itoa(httpsPort) || g.Health.Port == trafficPort && to443
	switch {
	case to443 && g.Shape.Protocol == protoHTTP:
		return "plain HTTP goes to the targets' port 443; add target-protocol=HTTPS, or set target-port to their HTTP port"
	case to443 && decrypted && g.Shape.Protocol == protoTCP:
		return "decrypted traffic goes to the targets' port 443; add target-protocol=TLS, or set target-port to their plain port"
	case checks443 && g.Health.Protocol == protoHTTP:
		return "the health check sends plain HTTP to port 443; add health-protocol=HTTPS, or set health-port to an HTTP port"
	}
	return ""
}

func lostRedirect(r model.Redirect, d model.Desired) string {
	port := r.LocalPort()
	to, declared := d.Listener(port)
	switch {
	case port == 0 || to.Protocol == protoHTTPS:
		return ""
	case declared:
		return fmt.Sprintf("redirects to HTTPS on port %d, whose listener takes plain HTTP; add certificate=ARN to %s", port, model.ListenerTag(port))
	}
	return fmt.Sprintf("redirects to port %d, where the tags declare no listener; add %s with a certificate, unless that listener is your own",
		port, model.ListenerTag(port))
}

// unsupportedAttribute warns of what AWS's reference rules out. No answer is on record, so ELB may only ignore it.
func unsupportedAttribute(g model.Group) string {
	switch values := g.Attributes; {
	case values[anomalyMitigation] == "on" && values[algorithmType] != weightedRandom:
		return attributeWord(values, anomalyMitigation) + " needs " + attributePrefix + algorithmType + "=" + weightedRandom
	case values[unhealthyTermination] == "true" && strings.HasSuffix(g.Shape.Protocol, protoUDP):
		return attributeWord(values, unhealthyTermination) + " is not for UDP; remove it"
	case values[unhealthyDraining] != "" && values[unhealthyDraining] != "0" && values[unhealthyTermination] != "false":
		return attributeWord(values, unhealthyDraining) + " needs " + attributePrefix + unhealthyTermination + "=false"
	}
	return ""
}
