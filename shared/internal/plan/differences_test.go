package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestChangesAreDescribedInTheWordsOfTheTags(t *testing.T) {
	tls := model.Listener{Port: 443, Protocol: "TLS", TLS: model.TLS{Certificate: "new", Policy: "strict"}}
	oldTLS := model.LiveListener{
		Protocol: "TLS", TLS: model.TLS{Certificate: "old", Policy: "lax", ALPN: "HTTP2Only"}, Route: forwardTo("web"),
	}
	tcp := model.Listener{Port: 443, Protocol: "TCP"}
	redirect := model.Listener{Port: 80, Protocol: "HTTP", Default: model.Action{Redirect: model.Redirect{Port: 443}}}
	check := model.HealthCheck{
		Protocol: "HTTP", Port: "81", Path: "/ok", Matcher: "200", Interval: 10, Timeout: 5, HealthyThreshold: 2,
		UnhealthyThreshold: 3,
	}
	http1 := model.Shape{Protocol: "HTTP", ProtocolVersion: "HTTP1"}
	change := func(have model.LiveListener, want model.Listener, route model.Route) string {
		op := listenerOp{Place: model.Place{Port: want.Port}, Have: have, Want: want, Rule: have.AllRules()[0], Route: route}
		return ResourceState{}.describeChange(op)
	}
	edit := func(have model.LiveListener, want model.Listener, route model.Route) string {
		have.ARN = "listener"
		return change(have, want, route)
	}
	for _, c := range []struct{ name, got, want string }{
		{"each TLS setting is compared", edit(oldTLS, tls, forwardTo("web")),
			"port 443: certificate from old to new, tls-policy from lax to strict, alpn from HTTP2Only to none"},
		{"none is compared without a certificate", edit(oldTLS, tcp, forwardTo("web")),
			"port 443: protocol from TLS to TCP"},
		{"a listener must forward to our group alone",
			edit(model.LiveListener{Protocol: "TCP", Route: forwardTo("web", "other")}, tcp, forwardTo("web")),
			"port 443: forward to web"},
		{"a redirect has no group to compare",
			edit(model.LiveListener{Protocol: "HTTP"}, redirect, redirectTo(443)),
			"port 80: redirect-to from none to 443"},
		{"each setting of a health check is compared", healthCheckDifference(model.HealthCheck{Protocol: "TCP"}, check),
			"health-protocol from TCP to HTTP, health-port from none to 81, health-path from none to /ok, " +
				"health-matcher from none to 200, health-interval from none to 10, health-timeout from none to 5, " +
				"healthy-threshold from none to 2, unhealthy-threshold from none to 3"},
		{"a new protocol version is named",
			shapeDifference(http1, model.Shape{Protocol: "HTTP", ProtocolVersion: "GRPC"}),
			"protocol-version from HTTP1 to GRPC"},
		{"a version that goes with its protocol is not", shapeDifference(http1, model.Shape{Protocol: "TCP"}),
			"target-protocol from HTTP to TCP"},
		{"nor is one that comes with its protocol", shapeDifference(model.Shape{Protocol: "TCP"}, http1),
			"target-protocol from TCP to HTTP"},
		{"the target type and the address type are named",
			shapeDifference(model.Shape{
				TargetType: "instance", AddressType: "ipv4",
			}, model.Shape{TargetType: "ip", AddressType: "ipv6"}),
			"target-type from instance to ip, ip-address-type from ipv4 to ipv6"},
		{"a shape with no visible difference still has words", shapeDifference(http1, http1),
			"the group's fixed settings"},
		{"a new listener names its group", change(model.LiveListener{}, tcp, forwardTo("web")), "TCP:443 forwards to web"},
		{"a new redirect names its port", change(model.LiveListener{}, redirect, redirectTo(443)), "HTTP:80 redirects to HTTPS:443"},
		{"a new group names its target port", describeGroup(declare(t, "target-port=8443 health-path=/ok").Groups[0]),
			"TCP:8443, instance targets, health check HTTP /ok"},
		{"attributes are sorted", DescribeAttributes(map[string]string{"b": "2", "a": "1"}), "a=1 b=2"},
	} {
		t.Run(c.name, func(t *testing.T) { assert.Equal(t, c.want, c.got) })
	}
}
