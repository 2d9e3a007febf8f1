// Package tags turns a resource's tags into a declaration.
package tags

import "github.com/elbsync/elbsync/shared/api"

// Parsed is what a resource's tags say.
type Parsed struct {
	// Tagged is true when any tag but the owner tag is elbsync's.
	Tagged bool
	// Mode is ModeOff when the enabled tag is absent, and empty when its value is wrong.
	Mode api.Mode
	// SwitchedOff tells an enabled tag that says false from an absent one.
	SwitchedOff bool
	// Declaration is complete only when there are no Errors. Otherwise it holds what could be read.
	Declaration Declaration
	// Errors each name the tag, the wrong word and what is accepted. They are sorted by tag.
	Errors []string
}

// Declaration is a resource's wanted state, with every default filled in.
type Declaration struct {
	// Selector holds the tags that an instance must have, exactly as in EC2.
	Selector   map[string]string
	Interface  int32
	MinHealthy int
	// Ports is sorted. It is empty for the group's own port.
	Ports []int32
	// Listeners is sorted by port.
	Listeners []Listener
}

// Listener is one listener and its group. Words are spelled as ELB spells them.
type Listener struct {
	Port     int32
	Protocol string
	// Certificate and TLSPolicy are set exactly when Protocol is TLS or HTTPS.
	Certificate string
	TLSPolicy   string
	// ALPN is empty for none.
	ALPN string
	// RedirectTo is an HTTPS port. When it is set, the fields below are zero.
	RedirectTo int32

	TargetPort int32
	Shape      Shape
	Health     HealthCheck
	Attributes map[string]string
}

// Shape holds the fields of a target group that AWS cannot change.
type Shape struct {
	Protocol string
	// ProtocolVersion is set exactly when Protocol is HTTP or HTTPS.
	ProtocolVersion string
	// TargetType is TargetInstance or TargetIP.
	TargetType string
	// AddressType is IPv4 or IPv6.
	AddressType string
}

// Target types and address types.
const (
	TargetInstance = "instance"
	TargetIP       = "ip"
	IPv4           = "ipv4"
	IPv6           = "ipv6"
)

// TrafficPort is the health port that follows each target's own.
const TrafficPort = "traffic-port"

// HealthCheck is a target group's health check.
type HealthCheck struct {
	Protocol string
	// Port is a number or TrafficPort.
	Port string
	// Path and Matcher are empty for TCP. Matcher holds gRPC codes in a GRPC group.
	Path    string
	Matcher string
	// Interval and Timeout are in seconds.
	Interval           int32
	Timeout            int32
	HealthyThreshold   int32
	UnhealthyThreshold int32
}
