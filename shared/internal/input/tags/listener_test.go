package tags

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	certARN = "arn:aws:acm:us-east-1:123456789012:certificate/0a1b"
	cert    = "certificate=" + certARN
)

// route is a desired listener with the group that it forwards to, which is zero for a redirect.
type route struct {
	model.Listener
	model.Group
}

func withGroup(d model.Declaration, l model.Listener) route {
	g, _ := d.OwnGroup(l)
	return route{l, g}
}

func listenerOf(t *testing.T, kind api.Kind, settings string) route {
	t.Helper()
	got := Parse(kind, enabled("elbsync:listener:80", settings))
	require.Empty(t, got.Errors)
	require.Len(t, got.Listeners, 1)
	return withGroup(got, got.Listeners[0])
}

func secure(l *route, protocol string) {
	l.Protocol, l.TLS.Certificate, l.TLS.Policy = protocol, certARN, "ELBSecurityPolicy-TLS13-1-2-2021-06"
}

func check(l *route, protocol, path, matcher string) {
	l.Health.Protocol, l.Health.Path, l.Health.Matcher = protocol, path, matcher
}

// validSettings gives each case as its difference from a plain listener.
var validSettings = []struct {
	kind     api.Kind
	settings string
	change   func(*route)
}{
	{nlb, cert + " alpn=none", func(l *route) { secure(l, "TLS") }},
	{nlb, cert + " alpn=http2preferred tls-policy=ELBSecurityPolicy-FS-1-2-Res-2020-10", func(l *route) {
		secure(l, "TLS")
		l.TLS.ALPN, l.TLS.Policy = "HTTP2Preferred", "ELBSecurityPolicy-FS-1-2-Res-2020-10"
	}},
	{nlb, cert + " target-protocol=tls health-path=/up", func(l *route) {
		secure(l, "TLS")
		check(l, "HTTPS", "/up", "200-399")
		l.Shape.Protocol = "TLS"
	}},
	{nlb, "protocol=udp health-port=8080", func(l *route) {
		l.Protocol, l.Shape.Protocol, l.Health.Port = "UDP", "UDP", "8080"
	}},
	{nlb, "protocol=tcp-udp health-port=Traffic_Port", func(l *route) {
		l.Protocol, l.Shape.Protocol = "TCP_UDP", "TCP_UDP"
	}},
	{nlb, "health-path= /Up=1 health-matcher=200-599", func(l *route) { check(l, "HTTP", "/Up=1", "200-599") }},
	{nlb, "health-path=/ health-matcher=200-299+401", func(l *route) { check(l, "HTTP", "/", "200-299,401") }},
	{nlb, "health-protocol=http health-matcher=200+204", func(l *route) { check(l, "HTTP", "/", "200,204") }},
	{nlb, "target-type=IP ip-address-type=IPv6", func(l *route) {
		l.Shape.TargetType, l.Shape.AddressType = "ip", "ipv6"
	}},
	{nlb, " Target_Port\u00a0=\u00a081  healthy-threshold =3 unhealthy-threshold= 4 ", func(l *route) {
		l.Members.Ports, l.Health.HealthyThreshold, l.Health.UnhealthyThreshold = []int32{81}, 3, 4
	}},
	{nlb, "health-interval=30S health-interval=30 health-timeout=30s", func(l *route) {
		l.Health.Interval, l.Health.Timeout = 30, 30
	}},
	{nlb, "Attribute.Proxy_Protocol_v2.enabled=TRUE attribute.deregistration_delay.timeout_seconds=030s attribute.new.thing=False attribute.new.name=Aa",
		func(l *route) {
			l.Group.Attributes = map[string]string{
				"proxy_protocol_v2.enabled": "true", "deregistration_delay.timeout_seconds": "30", "new.thing": "false", "new.name": "Aa",
			}
		}},
	{alb, "health-interval=5", func(l *route) { l.Health.Interval, l.Health.Timeout = 5, 4 }},
	{alb, cert + " tls-policy=elbsecuritypolicy-tls13-1-2-2021-06", func(l *route) { secure(l, "HTTPS") }},
	{alb, "target-protocol=HTTPS", func(l *route) { l.Shape.Protocol, l.Health.Protocol = "HTTPS", "HTTPS" }},
	{alb, cert + " protocol-version=gRPC", func(l *route) {
		secure(l, "HTTPS")
		check(l, "HTTP", "/AWS.ALB/healthcheck", "12")
		l.Shape.ProtocolVersion = "GRPC"
	}},
	{alb, "attribute.stickiness.app_cookie.cookie_name=True attribute.slow_start.duration_seconds=0s", func(l *route) {
		l.Group.Attributes = map[string]string{"stickiness.app_cookie.cookie_name": "True", "slow_start.duration_seconds": "0"}
	}},
	{alb, "redirect-to=443", func(l *route) {
		*l = route{Listener: model.Listener{Port: 80, Protocol: "HTTP", Default: model.Action{Redirect: model.Redirect{Port: 443}}}}
	}},
}

func TestListenerSettings(t *testing.T) {
	for _, c := range validSettings {
		t.Run(c.settings, func(t *testing.T) {
			want := listenerOf(t, c.kind, "")
			c.change(&want)
			assert.Equal(t, want, listenerOf(t, c.kind, c.settings))
		})
	}
}

var wrongSettings = []struct {
	kind           api.Kind
	settings, want string
}{
	{nlb, "helth-path=/", "did you mean health-path?"},
	{nlb, "health_check_interval_seconds=10", "did you mean health-interval?"},
	{nlb, "path=/", "did you mean health-path?"},
	{nlb, "port=81", "did you mean target-port?"},
	{nlb, "ssl_policy=x", "did you mean tls-policy?"},
	{nlb, "stickiness.enabled=true", "did you mean attribute.NAME?"},
	{nlb, "attribute.=true", "did you mean attribute.NAME?"},
	{nlb, "TCP", `"TCP" is not a known key of a key=value setting`},
	{nlb, "protocol", "protocol has no value"},
	{nlb, "health-path= target-port=81", "health-path has no value"},
	{nlb, "health-path = target-port = 81", "health-path has no value"},
	{nlb, "target-port=81 target_port=82", `both "81" and "82"`},
	{nlb, "target-port=0", "1 to 65535"},
	{nlb, "target-port=80s", "1 to 65535"},
	{nlb, "protocol=HTTP", "accepted: TCP, TLS, UDP, TCP_UDP"},
	{alb, "protocol=TCP", "accepted: HTTP, HTTPS"},
	{nlb, "protocol=TLS", "needs a certificate"},
	{nlb, "protocol=TCP " + cert, "certificate needs protocol=TLS"},
	{alb, "tls-policy=ELBSecurityPolicy-2016-08", "tls-policy needs protocol=HTTPS"},
	{alb, cert + " tls-policy=modern", "exactly as AWS spells it"},
	{alb, "certificate=example.com", "the ARN of an ACM or IAM certificate"},
	{alb, cert + " alpn=HTTP2Only", "needs a TLS listener"},
	{nlb, cert + " alpn=h2", "accepted: HTTP1Only"},
	{nlb, "target-protocol=TLS", `with protocol=TCP, "TLS" is not valid`},
	{nlb, "protocol=TCP_UDP target-protocol=TCP", "accepted: TCP_UDP"},
	{nlb, "protocol-version=HTTP1", "needs an Application Load Balancer"},
	{alb, "protocol-version=HTTP2", "needs an HTTPS listener"},
	{alb, cert + " protocol-version=GRPC health-matcher=200", "0 to 99"},
	{nlb, "target-type=lambda", "accepted: instance, ip"},
	{nlb, "redirect-to=443", "needs an Application Load Balancer"},
	{alb, "redirect-to=80", "own port"},
	{alb, "redirect-to=443 health-path=/", "health-path cannot go with redirect-to"},
	{alb, "redirect-to=443 attribute.stickiness.enabled=true", "cannot go with redirect-to"},
	{alb, "health-protocol=TCP", "accepted: HTTP, HTTPS"},
	{nlb, "health-protocol=TCP health-path=/", "the check is TCP"},
	{nlb, "health-matcher=200", "the check is TCP"},
	{nlb, "health-port=trafic-port", "did you mean traffic-port?"},
	{nlb, "health-path=healthz", "starts with /"},
	{alb, "health-matcher=200-599", "200 to 499"},
	{alb, "health-matcher=200+399-300", "a list of those"},
	{alb, "attribute.stickiness.type=source_ip", "accepted: lb_cookie, app_cookie"},
	{nlb, "attribute.stickiness.type=lb_cookie", "accepted: source_ip"},
	{alb, "health-matcher=399-200", "a range"},
	{nlb, "health-interval=4", "5 to 300 seconds"},
	{nlb, "health-timeout=11", "accepted: 2 to 10 seconds"},
	{alb, "health-timeout=10", "accepted: 2 to 9 seconds"},
	{alb, "healthy-threshold=1", "2 to 10"},
	{nlb, "attribute.preserve-client-ip.enabled=true", "did you mean preserve_client_ip.enabled?"},
	{nlb, "attribute.preserve_client_ip=true", "did you mean preserve_client_ip.enabled?"},
	{nlb, "attribute.stickiness.enabled=yes", "accepted: true, false"},
	{alb, "attribute.proxy_protocol_v2.enabled=true", "only for network load balancers"},
	{nlb, "protocol=UDP attribute.preserve_client_ip.enabled=false", "cannot be false for UDP"},
}

func TestWrongListenerSettings(t *testing.T) {
	for _, c := range wrongSettings {
		t.Run(c.settings, func(t *testing.T) {
			got := Parse(c.kind, enabled("elbsync:listener:80", c.settings))
			require.Len(t, got.Errors, 1)
			assert.True(t, strings.HasPrefix(got.Errors[0], "elbsync:listener:80: "), got.Errors[0])
			assert.Contains(t, got.Errors[0], c.want)
		})
	}
}
