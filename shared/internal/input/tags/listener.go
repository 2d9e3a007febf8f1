package tags

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Protocols and protocol versions, as ELB spells them.
const (
	protoTCP    = "TCP"
	protoTLS    = "TLS"
	protoUDP    = "UDP"
	protoTCPUDP = "TCP_UDP"
	protoHTTP   = "HTTP"
	protoHTTPS  = "HTTPS"

	versionHTTP1 = "HTTP1"
	versionHTTP2 = "HTTP2"
	versionGRPC  = "GRPC"
)

const (
	tlsPolicyPrefix  = "ELBSecurityPolicy-"
	defaultTLSPolicy = tlsPolicyPrefix + "TLS13-1-2-2021-06"
	noALPN           = "None"
)

// family is what differs between an ALB's listeners and an NLB's.
type family struct {
	plain, secure   string
	protocols       []string
	healthProtocols []string
	httpCodes       span
	stickiness      []string
}

var families = map[api.Kind]family{
	api.KindApplication: {
		plain: protoHTTP, secure: protoHTTPS,
		protocols:       []string{protoHTTP, protoHTTPS},
		healthProtocols: []string{protoHTTP, protoHTTPS},
		httpCodes:       span{least: 200, most: 499},
		stickiness:      []string{"lb_cookie", "app_cookie"},
	},
	api.KindNetwork: {
		plain: protoTCP, secure: protoTLS,
		protocols:       []string{protoTCP, protoTLS, protoUDP, protoTCPUDP},
		healthProtocols: []string{protoTCP, protoHTTP, protoHTTPS},
		httpCodes:       span{least: 200, most: 599},
		stickiness:      []string{"source_ip"},
	},
}

// targetProtocols lists what each listener protocol can forward to, the default first.
var targetProtocols = map[string][]string{
	protoHTTP:   {protoHTTP, protoHTTPS},
	protoHTTPS:  {protoHTTP, protoHTTPS},
	protoTCP:    {protoTCP, protoTCPUDP},
	protoTLS:    {protoTCP, protoTLS},
	protoUDP:    {protoUDP, protoTCPUDP},
	protoTCPUDP: {protoTCPUDP},
}

var (
	alpnPolicies     = []string{"HTTP1Only", "HTTP2Only", "HTTP2Optional", "HTTP2Preferred", noALPN}
	protocolVersions = []string{versionHTTP1, versionHTTP2, versionGRPC}
	certificateARN   = regexp.MustCompile(`^arn:[a-z-]+:(acm:[a-z0-9-]+:\d{12}:certificate|iam::\d{12}:server-certificate)/.+$`)
)

// listenerTag is what one listener tag declares: the listener and, unless it redirects, a group.
type listenerTag struct {
	model.Listener
	group      model.Group
	targetPort int32
}

// parseListener reads a listener tag's value. A wrong setting is reported and left at its default.
func parseListener(kind api.Kind, port int32, text string) (listenerTag, []error) {
	s := splitSettings(text)
	l := listenerTag{Listener: model.Listener{Port: port}}
	l.readProtocol(s, families[kind])

	if kind == api.KindApplication && s.has(keyRedirectTo) {
		l.Default.Redirect.Port = s.number(keyRedirectTo, 0, portSpan)
		if l.Default.Redirect.Port == port {
			s.failf("%s=%d is this listener's own port; accepted: the port of an HTTPS listener", keyRedirectTo, port)
		}
		s.refuse("cannot go with redirect-to, which has no target group; remove one", slices.Concat(groupKeys, s.attributeKeys())...)
		return l, s.errs
	}
	s.refuse("needs an Application Load Balancer; remove it", keyRedirectTo)

	l.group.ID = model.ListenerGroupID(port)
	l.Default = model.ForwardTo(l.group.ID)
	l.targetPort = s.number(keyTargetPort, port, portSpan)
	l.group.Shape = readShape(s, kind, l.Protocol)
	l.group.Health = readHealth(s, kind, l.group.Shape)
	l.group.Attributes = readAttributes(s, kind, l.group.Shape)
	return l, s.errs
}

func (l *listenerTag) readProtocol(s *settings, f family) {
	l.Protocol = f.plain
	if s.has(keyCertificate) {
		l.Protocol = f.secure
	}
	l.Protocol = s.word(keyProtocol, l.Protocol, oneOf(f.protocols...))

	if l.Protocol == f.secure {
		if !s.has(keyCertificate) {
			s.failf("%s=%s needs a certificate; add certificate=ARN", keyProtocol, l.Protocol)
		}
		l.TLS.Certificate = s.word(keyCertificate, "", readCertificate)
		l.TLS.Policy = s.word(keyTLSPolicy, defaultTLSPolicy, readTLSPolicy)
	} else {
		s.refuse(fmt.Sprintf("needs protocol=%s with a certificate, but the listener is %s", f.secure, l.Protocol), keyCertificate, keyTLSPolicy)
	}

	if l.Protocol != protoTLS {
		s.refuse("needs a TLS listener on a Network Load Balancer, but the listener is "+l.Protocol, keyALPN)
	} else if policy := s.word(keyALPN, noALPN, oneOf(alpnPolicies...)); policy != noALPN {
		l.TLS.ALPN = policy
	}
}

func readShape(s *settings, kind api.Kind, listenerProtocol string) model.Shape {
	protocols := targetProtocols[listenerProtocol]
	shape := model.Shape{
		Protocol: s.word(keyTargetProtocol, protocols[0], func(text string) (string, error) {
			protocol, err := oneOf(protocols...)(text)
			if err != nil {
				err = fmt.Errorf("with protocol=%s, %w", listenerProtocol, err)
			}
			return protocol, err
		}),
		TargetType:  s.word(keyTargetType, model.TargetInstance, oneOf(model.TargetInstance, model.TargetIP)),
		AddressType: s.word(keyAddressType, model.IPv4, oneOf(model.IPv4, model.IPv6)),
	}
	if kind != api.KindApplication {
		s.refuse("needs an Application Load Balancer; remove it", keyProtocolVersion)
		return shape
	}
	shape.ProtocolVersion = s.word(keyProtocolVersion, versionHTTP1, oneOf(protocolVersions...))
	if shape.ProtocolVersion != versionHTTP1 && listenerProtocol != protoHTTPS {
		s.failf("%s=%s needs an HTTPS listener; add certificate=ARN, or use %s", keyProtocolVersion, shape.ProtocolVersion, versionHTTP1)
	}
	return shape
}

func readCertificate(text string) (string, error) {
	if !certificateARN.MatchString(text) {
		return "", fmt.Errorf("%q is not valid; accepted: the ARN of an ACM or IAM certificate, such as arn:aws:acm:REGION:ACCOUNT:certificate/ID", text)
	}
	return text, nil
}

// readTLSPolicy checks only the prefix, since AWS keeps adding policies.
func readTLSPolicy(text string) (string, error) {
	if fold(text) == fold(defaultTLSPolicy) {
		return defaultTLSPolicy, nil
	}
	if !strings.HasPrefix(text, tlsPolicyPrefix) || text == tlsPolicyPrefix {
		return "", fmt.Errorf("%q is not valid; accepted: a security policy exactly as AWS spells it, such as %s", text, defaultTLSPolicy)
	}
	return text, nil
}
