package awssim

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/elbsync/elbsync/shared/api"
)

func invalidAction(format string, args ...any) error {
	return &types.InvalidLoadBalancerActionException{Message: message(format, args...)}
}

// checkActions validates the actions of a listener and of its rules, as they would be after a write.
func (v view) checkActions(b Balancer, l Listener) error {
	for _, route := range l.routes() {
		if err := v.checkRoute(b, l, route); err != nil {
			return err
		}
	}
	groups := l.Groups()
	for other := range v.listeners[b.ARN].all(v.at) {
		if other.ARN != l.ARN {
			groups = append(groups, other.Groups()...)
		}
	}
	if slices.Sort(groups); len(slices.Compact(groups)) > v.Quotas.GroupsPerBalancer {
		return &types.TooManyUniqueTargetGroupsPerLoadBalancerException{Message: new("The maximum number of target groups for this load balancer has been reached")}
	}
	return nil
}

func (v view) checkRoute(b Balancer, l Listener, r Route) error {
	switch last := r.lastAction(); {
	case last == "":
		return invalid("An action must be specified")
	case r.Authenticate != nil && l.Protocol != "HTTPS":
		return invalidAction("Actions of type '%s' are supported only on HTTPS listeners", r.Authenticate.Type)
	case last == types.ActionTypeEnumForward:
		return cmp.Or(checkWeights(b, r.Forwards()), checkStickiness(b, l, r), v.checkGroups(b, l, r))
	case b.Kind != api.KindApplication:
		return invalidAction("The action type '%s' is not valid with %s load balancers", last, b.Kind)
	case last == types.ActionTypeEnumRedirect:
		return checkRedirect(l, r.Redirect)
	}
	return checkResponse(r)
}

func checkRedirect(l Listener, to Redirect) error {
	port := strconv.Itoa(int(l.Port))
	switch {
	case !oneOf("HTTP_301", "HTTP_302")(to.Status), !oneOf("", "HTTP", "HTTPS")(to.Protocol), to.Port != "" && !between(1, 65535)(to.Port):
		return invalid("A redirect takes the status HTTP_301 or HTTP_302, the protocol HTTP or HTTPS, and a port from 1 to 65535")
	case max(len(to.Host), len(to.Path), len(to.Query)) > 128, to.Path != "" && !strings.HasPrefix(to.Path, "/"):
		return invalid("A redirect's host, path and query have at most 128 characters each, and its path starts with '/'")
	case l.Protocol == "HTTPS" && to.Protocol == "HTTP":
		return invalidAction("You cannot redirect from HTTPS to HTTP")
	case cmp.Or(to.Protocol, l.Protocol) == l.Protocol && cmp.Or(to.Port, port) == port && to.Host+to.Path == "":
		return invalidAction("The redirect configuration is not valid because it creates a loop")
	}
	return nil
}

func checkResponse(r Route) error {
	switch {
	case !between(200, 299)(r.FixedResponse) && !between(400, 599)(r.FixedResponse):
		return invalid("The status code '%s' of a fixed response must be 2XX, 4XX or 5XX", r.FixedResponse)
	case utf8.RuneCountInString(r.ResponseBody) > 1024:
		return invalid("The message body of a fixed response has at most 1024 characters")
	case !oneOf("", "text/plain", "text/css", "text/html", "application/javascript", "application/json")(r.ResponseType):
		return invalid("The content type '%s' is not valid for a fixed response", r.ResponseType)
	}
	return nil
}

func checkWeights(b Balancer, groups []WeightedGroup) error {
	distinct := slices.Compact(slices.Sorted(slices.Values(convert(groups, func(w WeightedGroup) string { return w.Group }))))
	switch {
	case len(groups) > 5 || slices.ContainsFunc(groups, func(w WeightedGroup) bool { return w.Weight < 0 || w.Weight > 999 }):
		return invalid("A forward action takes at most 5 target groups, each with a weight from 0 to 999")
	case len(distinct) < len(groups):
		return invalid("A target group can be specified only once in a forward action")
	case !slices.ContainsFunc(groups, func(w WeightedGroup) bool { return w.Weight > 0 }):
		return errNoWeight
	case len(groups) > 1 && b.Kind == api.KindGateway:
		return invalidAction("You cannot forward to several target groups on gateway load balancers")
	}
	return nil
}

var (
	errNoWeight   = invalid("At least one target group of a forward action must have a weight above 0")
	errDuration   = invalid("Target group stickiness duration must be between 1 and 604800 seconds")
	errStickiness = misconfigured("You must enable group stickiness on a rule if you enabled target stickiness on one of its target groups")
)

func checkStickiness(b Balancer, l Listener, r Route) error {
	switch alb := b.Kind == api.KindApplication; {
	case r.StickySeconds < 0, r.StickySeconds > 604800, alb && r.Sticky && r.StickySeconds == 0:
		return errDuration
	case !alb && r.StickySeconds != 0:
		return invalid("A target group stickiness duration is not supported on %s load balancers", b.Kind)
	case r.Sticky && l.Protocol == "TLS":
		return misconfigured("Target group stickiness is not supported on TLS listeners")
	}
	return nil
}

// forbidsStickyGroups is true of a forward to several groups that has no group stickiness.
func (r Route) forbidsStickyGroups() bool { return len(r.Weighted) > 1 && !r.Sticky }

// checkStickyGroup refuses to make a group sticky while an action that names it forbids that.
func (v view) checkStickyGroup(g Group) error {
	if !g.sticky() {
		return nil
	}
	for l := range v.listeners[g.Balancer].all(v.at) {
		for _, r := range l.routes() {
			if r.forbidsStickyGroups() && slices.ContainsFunc(r.Weighted, func(w WeightedGroup) bool { return w.Group == g.ARN }) {
				return errStickiness
			}
		}
	}
	return nil
}

func (g Group) sticky() bool { return g.Attributes["stickiness.enabled"] == "true" }

func (v view) checkGroups(b Balancer, l Listener, r Route) error {
	groups, err := lookUp(convert(r.Forwards(), func(w WeightedGroup) string { return w.Group }), v.group)
	if err != nil {
		return err
	}
	for _, g := range groups {
		if err := cmp.Or(v.checkForward(b, l.Protocol, g), v.checkMix(b, groups[0], g)); err != nil {
			return err
		}
	}
	if r.forbidsStickyGroups() && slices.ContainsFunc(groups, Group.sticky) {
		return errStickiness
	}
	return nil
}

// checkMix refuses two groups that cannot share an action. No limit is documented for an ALB.
func (v view) checkMix(b Balancer, first, g Group) error {
	switch {
	case b.Kind != api.KindNetwork:
		return nil
	case (first.Protocol == "TLS") != (g.Protocol == "TLS"):
		return &types.IncompatibleProtocolsException{Message: message("The following target groups have incompatible protocols: %s, %s", first.ARN, g.ARN)}
	case first.AddressType != g.AddressType:
		return misconfigured("The following target groups have different IP address types: %s, %s", first.ARN, g.ARN)
	case first.TargetType != g.TargetType && v.NLBRefusesMixedTargets:
		return misconfigured("The following target groups have different target types: %s, %s", first.ARN, g.ARN)
	}
	return nil
}

func (v view) checkForward(b Balancer, protocol string, g Group) error {
	compatible := protocol == g.Protocol || b.Kind == api.KindApplication && kindFor[g.Protocol] == b.Kind ||
		protocol == "TLS" && g.Protocol == "TCP" || g.Protocol == "TCP_UDP" && (protocol == "TCP" || protocol == "UDP")
	switch {
	case !compatible:
		return &types.IncompatibleProtocolsException{Message: message("The listener and the following target groups have incompatible protocols: %s", g.ARN)}
	case protocol == "HTTP" && g.ProtocolVersion != "HTTP1":
		return invalidAction("Listener protocol 'HTTP' is not supported with a target group with the protocol-version '%s'", g.ProtocolVersion)
	case g.VPC != b.VPC:
		return misconfigured("The following target groups are in a different VPC than load balancer '%s': %s", b.ARN, g.ARN)
	case g.AddressType == "ipv6" && !b.DualStack:
		return misconfigured("An IPv6 target group can only be used with a dualstack load balancer")
	case g.Balancer != "" && g.Balancer != b.ARN:
		return &types.TargetGroupAssociationLimitException{Message: message("The following target groups cannot be associated with more than one load balancer: %s", g.ARN)}
	case g.Balancer == "" && v.balancerTargets(b.ARN)+v.countTargets(g) > v.Quotas.TargetsPerBalancer:
		return errTooManyTargets
	}
	return nil
}
