package dataplane

// State is what ELB and EC2 hold, as far as traffic depends on it.
type State struct {
	Listeners []Listener
	// Groups are those that a listener or rule names, at any weight. ELB checks no others.
	Groups []Group
	// Instances are those that run.
	Instances []Instance
}

// Endpoint is a port of a load balancer or of an instance.
type Endpoint struct {
	// Host is a load balancer's name or an instance's id. For an IP target that belongs to no
	// instance, it is the address as registered, and nothing answers there.
	Host string
	Port int32
}

// Listener is a port of a load balancer.
type Listener struct {
	Endpoint
	Protocol string
	// Rules are in order of priority. The first that a request meets applies, or else Default.
	Rules   []Rule
	Default Action
}

// Rule applies to a request that meets all its conditions.
type Rule struct {
	Conditions []Condition
	Action     Action
}

// Condition is met by any of its values.
type Condition struct {
	// Field is ELB's name for it, such as path-pattern.
	Field string
	// Header is the name that an http-header condition looks at.
	Header string
	Values []string
}

// Action has one of its fields set, or none if it is of another kind.
type Action struct {
	Forward  []Share
	Redirect *Redirect
	Respond  *Response
}

// Share is a group's part of a forward.
type Share struct {
	Group  string
	Weight int
}

// Redirect is as ELB holds it, so its host, path and query may have placeholders such as #{path}.
type Redirect struct {
	Protocol          string
	Port              int32
	Host, Path, Query string
	Status            int
}

// Response is a fixed response.
type Response struct {
	Status            int
	ContentType, Body string
}

// Group is a target group.
type Group struct {
	Name     string
	Protocol string
	// Targets leaves out those that drain, since they get no new connection.
	Targets []Target
}

// Target is a registration in a group.
type Target struct {
	// ID is new for each registration, so a target that comes back is checked from the start.
	ID string
	Endpoint
	HealthPort int32
}

func (t Target) healthEndpoint() Endpoint { return Endpoint{t.Host, t.HealthPort} }

// Instance answers on every port but the closed ones.
type Instance struct {
	ID          string
	ClosedPorts []int32
}

// Health maps a target's ID to whether it passes its checks. A target that it lacks is initial.
type Health map[string]bool

func speaksHTTP(protocol string) bool { return protocol == "HTTP" || protocol == "HTTPS" }

func speaksTLS(protocol string) bool { return protocol == "TLS" || protocol == "HTTPS" }

// carried reports whether HAProxy can play the listener. It forwards only what runs over TCP.
func (l Listener) carried() bool { return l.Protocol != "UDP" && l.Protocol != "GENEVE" }
