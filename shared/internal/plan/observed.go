// Package plan decides. Everything in it is a pure function from declared and observed
// state to plain data.
package plan

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

// The instance states that matter by name. Any other is on its way down.
const (
	Pending    = "pending"
	Running    = "running"
	Terminated = "terminated"
)

// Instance is an instance as EC2 describes it.
type Instance struct {
	ID    string
	State string
	// VPC is empty once the instance has terminated.
	VPC  string
	Zone string
	Tags map[string]string
	// StartedAt is the time of its latest start.
	StartedAt  time.Time
	Interfaces []Interface
}

// Interface holds a network interface's primary addresses. Either may be empty.
type Interface struct {
	Index int32
	IPv4  string
	IPv6  string
}

// Target is an instance id or an address, with a port. A Classic load balancer's has port 0.
type Target struct {
	ID   string `json:"id"`
	Port int32  `json:"port,omitempty"`
}

func (t Target) String() string {
	if t.Port == 0 {
		return t.ID
	}
	return net.JoinHostPort(t.ID, strconv.Itoa(int(t.Port)))
}

// The health states that matter by name.
const (
	Initial   = "initial"
	Healthy   = "healthy"
	Unhealthy = "unhealthy"
	Draining  = "draining"
	// Unavailable is a target whose health ELB cannot tell. It is neither dropped nor counted on.
	Unavailable = "unavailable"
)

// Health is ELB's view of a target. The zero value is a target that is not registered.
type Health struct {
	State  string
	Reason string
}

// Registered is false for a draining target: only a new registration keeps it.
func (h Health) Registered() bool { return h.State != "" && h.State != Draining }

// Serving tells whether ELB may be sending the target new traffic.
func (h Health) Serving() bool { return h.State == Healthy || h.State == Unavailable }

// Balancer is a load balancer of any kind.
type Balancer struct {
	ARN         string
	Name        string
	Kind        api.Kind
	VPC         string
	Zones       []string
	State       string
	StateReason string
	DNSName     string
	CreatedAt   time.Time
}

// TargetGroup is a target group as ELB describes it.
type TargetGroup struct {
	ARN   string
	Name  string
	VPC   string
	Port  int32
	Shape tags.Shape
	Check tags.HealthCheck
	// Balancers holds the ARNs of the load balancers that use it.
	Balancers []string

	// The rest takes further calls, and is read only where a decision needs it.
	Ours       bool
	Attributes map[string]string
	Targets    map[Target]Health
}

// Unfillable says why elbsync cannot register instances in the group, or returns "".
func (g TargetGroup) Unfillable() string {
	switch {
	case g.Shape.TargetType != tags.TargetInstance && g.Shape.TargetType != tags.TargetIP:
		return fmt.Sprintf("this group takes %s targets; accepted: a group of type instance or ip", g.Shape.TargetType)
	case strings.HasSuffix(g.Shape.Protocol, "QUIC"):
		return fmt.Sprintf("each target of a %s group needs a server id, which only its server knows; remove the tag", g.Shape.Protocol)
	}
	return ""
}

// Listener is a listener as ELB describes it.
type Listener struct {
	ARN         string
	Port        int32
	Protocol    string
	Certificate string
	TLSPolicy   string
	ALPN        string
	// Groups holds the ARNs that its default actions forward to.
	Groups []string
	// RedirectTo is set for a plain redirect to HTTPS.
	RedirectTo int32
	// Foreign is set once its tags were read and do not name its load balancer as owner.
	Foreign bool
}

// LeadsTo tells whether the listener redirects to the port or, if that is 0, forwards to the group alone.
func (l Listener) LeadsTo(redirectTo int32, groupARN string) bool {
	return l.RedirectTo == redirectTo && (redirectTo != 0 || slices.Equal(l.Groups, []string{groupARN}))
}

// Problem is something that stands until someone acts.
type Problem struct {
	api.Finding
	// Subject tells apart the problems of one resource and reason. Message cannot, as it
	// may be reworded while the problem stands.
	Subject string `json:"subject,omitempty"`
}

// NewProblem returns a Problem with a formatted message.
func NewProblem(resource string, reason api.Reason, subject, format string, args ...any) Problem {
	return Problem{api.Finding{Resource: resource, Reason: reason, Message: fmt.Sprintf(format, args...)}, subject}
}

// Same tells whether p and other are one problem.
func (p Problem) Same(other Problem) bool {
	return p.Resource == other.Resource && p.Reason == other.Reason && p.Subject == other.Subject
}
