package tags

import (
	"maps"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// attribute is a target group attribute that AWS documents.
type attribute struct {
	// only is empty when both ALBs and NLBs have it.
	only api.Kind
	read reader
}

const (
	preserveClientIP     = "preserve_client_ip.enabled"
	stickinessType       = "stickiness.type"
	stickinessEnabled    = "stickiness.enabled"
	cookieName           = "stickiness.app_cookie.cookie_name"
	slowStart            = "slow_start.duration_seconds"
	algorithmType        = "load_balancing.algorithm.type"
	anomalyMitigation    = "load_balancing.algorithm.anomaly_mitigation"
	unhealthyTermination = "target_health_state.unhealthy.connection_termination.enabled"
	unhealthyDraining    = "target_health_state.unhealthy.draining_interval_seconds"
	failoverCount        = "target_group_health.dns_failover.minimum_healthy_targets.count"
	routingCount         = "target_group_health.unhealthy_state_routing.minimum_healthy_targets.count"

	leastOutstanding = "least_outstanding_requests"
	weightedRandom   = "weighted_random"
)

var (
	boolean     = oneOf("true", "false")
	cookieSpan  = span{least: 1, most: 604800, seconds: true}
	countSpan   = span{least: 1, most: minHealthySpan.most}
	percentSpan = span{least: 1, most: 100}
)

var attributes = map[string]attribute{
	"deregistration_delay.timeout_seconds": {read: span{most: 3600, seconds: true}.read},
	"load_balancing.cross_zone.enabled":    {read: oneOf("true", "false", "use_load_balancer_configuration")},
	stickinessEnabled:                      {read: boolean},
	stickinessType:                         {read: oneOf("lb_cookie", "app_cookie", "source_ip")},

	failoverCount: {read: countSpan.or("off")},
	routingCount:  {read: countSpan.read},

	"target_group_health.dns_failover.minimum_healthy_targets.percentage":            {read: percentSpan.or("off")},
	"target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage": {read: percentSpan.or("off")},

	algorithmType: {api.KindApplication, oneOf("round_robin", leastOutstanding, weightedRandom)},
	slowStart:     {api.KindApplication, span{least: 30, most: 900, seconds: true}.or("0")},
	cookieName:    {api.KindApplication, asTyped},

	anomalyMitigation:                        {api.KindApplication, oneOf("on", "off")},
	"stickiness.app_cookie.duration_seconds": {api.KindApplication, cookieSpan.read},
	"stickiness.lb_cookie.duration_seconds":  {api.KindApplication, cookieSpan.read},

	preserveClientIP: {api.KindNetwork, boolean},

	"proxy_protocol_v2.enabled": {api.KindNetwork, boolean},

	"deregistration_delay.connection_termination.enabled": {api.KindNetwork, boolean},
	unhealthyTermination: {api.KindNetwork, boolean},
	unhealthyDraining:    {api.KindNetwork, span{most: 360000, seconds: true}.read},
}

var attributeNames = slices.Sorted(maps.Keys(attributes))

// readAttributes checks the attributes that it knows. AWS keeps adding more, so a name
// that resembles none of them is passed on for ELB to judge.
func readAttributes(s *settings, kind api.Kind, shape model.Shape) map[string]string {
	values := map[string]string{}
	for _, key := range s.keysOf(attributePrefix) {
		name := strings.TrimPrefix(key, attributePrefix)
		known, isKnown := attributes[name]
		if !isKnown {
			if nearest := nearestAttribute(name, attributeNames); nearest != "" {
				s.failAt(key, "%q is not an attribute; did you mean %s?", name, nearest)
				continue
			}
			known.read = readUnknownAttribute
		}
		if known.only != "" && known.only != kind {
			s.failAt(key, "%s is only for %s load balancers; remove it", key, known.only)
		} else if value := s.word(key, "", known.read); value != "" {
			values[name] = value
		}
	}
	isUDP := shape.Protocol == protoUDP || shape.Protocol == protoTCPUDP
	if isUDP && values[preserveClientIP] == "false" {
		s.failAt(attributePrefix+preserveClientIP, "%s cannot be false for %s targets; accepted: true", attributePrefix+preserveClientIP, shape.Protocol)
	}
	if value := values[stickinessType]; value != "" && !slices.Contains(families[kind].stickiness, value) {
		s.failAt(attributePrefix+stickinessType, "%s=%s is not for %s load balancers; accepted: %s",
			attributePrefix+stickinessType, value, kind, strings.Join(families[kind].stickiness, ", "))
	}
	if len(values) == 0 {
		return nil
	}
	return values
}

func nearestAttribute(name string, names []string) string {
	name = strings.ReplaceAll(name, "-", "_")
	for _, known := range names {
		if strings.HasPrefix(known, name+".") {
			return known
		}
	}
	return suggest.Nearest(name, names)
}

// readUnknownAttribute lowers a boolean, as ELB does: otherwise it would never compare equal.
func readUnknownAttribute(text string) (string, error) {
	if value, err := boolean(text); err == nil {
		return value, nil
	}
	return text, nil
}
