package tags

import (
	"github.com/elbsync/elbsync/shared/api"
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

var protocolVersions = []string{versionHTTP1, versionHTTP2, versionGRPC}
