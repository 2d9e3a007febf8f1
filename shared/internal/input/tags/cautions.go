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

// Cautions lists what is valid in the listeners, but often not meant.
func Cautions(d model.Desired) []string {
	var found []string
	for _, l := range d.Listeners {
		g, _ := d.OwnGroup(l)
		texts := []string{hairpin(g), uncheckedUDP(g), plainListener(l), plainTargets(l, g), lostRedirect(l, d), unsupportedAttribute(g)}
		for _, text := range lo.Compact(texts) {
			found = append(found, model.ListenerTag(l.Port)+": "+text)
		}
	}
	return found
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
func plainTargets(l model.Listener, g model.Group) string {
	to443 := slices.Contains(g.Members.Ports, httpsPort)
	checks443 := g.Health.Port == strconv.Itoa(httpsPort) || g.Health.Port == trafficPort && to443
	switch {
	case to443 && g.Shape.Protocol == protoHTTP:
		return "plain HTTP goes to the targets' port 443; add target-protocol=HTTPS, or set target-port to their HTTP port"
	case to443 && l.Protocol == protoTLS && g.Shape.Protocol == protoTCP:
		return "decrypted traffic goes to the targets' port 443; add target-protocol=TLS, or set target-port to their plain port"
	case checks443 && g.Health.Protocol == protoHTTP:
		return "the health check sends plain HTTP to port 443; add health-protocol=HTTPS, or set health-port to an HTTP port"
	}
	return ""
}

func lostRedirect(l model.Listener, d model.Desired) string {
	port := l.Default.Redirect.Port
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
