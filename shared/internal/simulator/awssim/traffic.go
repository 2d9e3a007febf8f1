package awssim

import (
	"maps"
	"slices"
	"time"
)

// Endpoint is where clients send requests: a load balancer's ARN and a port. It outlives its listener.
type Endpoint struct {
	Balancer string
	Port     int32
}

// CauseKind says who or what changed a share.
type CauseKind string

// The kinds of cause.
const (
	// OwnCall is an ELB write by one of the functions, and OtherCall one by anybody else.
	OwnCall   CauseKind = "own call"
	OtherCall CauseKind = "other call"
	// InstanceChange is a change of an instance's state, or of the ports that it serves.
	InstanceChange CauseKind = "instance change"
	// TimePassing is a verdict of the health checks, or the end of provisioning.
	TimePassing CauseKind = "time passing"
)

// Cause is the last thing that happened before a share changed.
type Cause struct {
	Kind CauseKind
	// What is the ELB operation, the instance's new state, or PortsChanged. It is empty for TimePassing.
	What string
	// Resource is the instance's id, or the ARN of the group or load balancer. A listener is given as its load balancer.
	Resource string
	// Call is set for an OwnCall, and has its function and invocation.
	Call *Call
}

// PortsChanged is the Cause.What of [AWS.Serve].
const PortsChanged = "serving other ports"

// ShareChange is a change in the share of an endpoint's requests that would be answered, which is from 0 to 1.
type ShareChange struct {
	Endpoint
	At       time.Time
	From, To float64
	Cause    Cause
}

// Traffic records what share of each endpoint's requests would be answered at every moment.
// It knows only ELB's state and the instances, and nothing of tags or of elbsync's rules.
// Its methods that take only an Endpoint are about the plain request, which is the zero Request.
type Traffic struct {
	// OnChange sees each change for the plain request as it happens, and OnClosure each closure. Each may be nil, and must not wait.
	OnChange  func(ShareChange)
	OnClosure func(Closure)

	aws       *AWS
	balancers map[string]*balancerTraffic
	groups    map[string]*GroupRecord
	closures  []Closure
}

type balancerTraffic struct {
	// plain has a probe for each port that has had a listener.
	plain   map[int32]*Probe
	watched []*Probe
	routed  map[groupTarget]routing
	// attached holds the groups that were in use, or still got requests, at the last change.
	attached []string
	// due is when time alone can next change a share. It is zero for never.
	due time.Time
}

// WatchTraffic starts the record, or returns the one that was started. Until then it costs nothing.
func (a *AWS) WatchTraffic() *Traffic {
	if a.traffic == nil {
		a.traffic = &Traffic{aws: a, balancers: map[string]*balancerTraffic{}, groups: map[string]*GroupRecord{}}
		a.traffic.measureAll(Cause{Kind: TimePassing})
	}
	return a.traffic
}

// Endpoints returns those that have ever answered a request, by ARN and port.
func (t *Traffic) Endpoints() (all []Endpoint) {
	t.catchUp()
	for _, arn := range slices.Sorted(maps.Keys(t.balancers)) {
		plain := t.balancers[arn].plain
		for _, port := range slices.Sorted(maps.Keys(plain)) {
			if len(plain[port].changes) > 0 {
				all = append(all, Endpoint{arn, port})
			}
		}
	}
	return all
}

// Plain returns the record of an endpoint's plain request so far.
func (t *Traffic) Plain(e Endpoint) *Probe {
	if b := t.balancers[e.Balancer]; b != nil && b.plain[e.Port] != nil {
		return b.plain[e.Port]
	}
	return &Probe{Endpoint: e, traffic: t}
}

// Changes is [Probe.Changes].
func (t *Traffic) Changes(e Endpoint) []ShareChange {
	t.catchUp()
	return t.Plain(e).changes
}

// Share is [Probe.Share].
func (t *Traffic) Share(e Endpoint) float64 { return latestShare(t.Changes(e)) }

// Outages is [Probe.Outages].
func (t *Traffic) Outages(e Endpoint) []Outage { return t.Plain(e).Outages() }

// Send returns where a request would go now. It records nothing.
func (t *Traffic) Send(e Endpoint, request Request) Destination {
	t.catchUp()
	return t.router(t.balancer(e.Balancer)).send(e, request)
}

func writeCause(operation, resource string, call *Call) Cause {
	cause := Cause{Kind: OtherCall, What: operation, Resource: resource, Call: call}
	if call != nil {
		cause.Kind = OwnCall
	}
	return cause
}

// afterWrite follows each ELB write that succeeded.
func (t *Traffic) afterWrite(operation, resource string, call *Call) {
	if t == nil {
		return
	}
	cause := writeCause(operation, resource, call)
	g, exists := t.aws.Group(resource)
	if record := t.groups[resource]; record != nil && g.Balancer == "" {
		resource = record.Balancer // Requests can still reach a group that has left it.
	} else if exists {
		resource = g.Balancer
	}
	if _, exists := t.aws.Balancer(resource); exists || t.balancers[resource] != nil {
		t.measure(resource, cause)
	}
}

// afterInstanceChange follows each change of an instance's state or ports.
func (t *Traffic) afterInstanceChange(id, what string) {
	if t != nil {
		t.measureAll(Cause{Kind: InstanceChange, What: what, Resource: id})
	}
}

// catchUp records what falls due at this very moment, so that a call at the same moment is not taken for its cause.
func (t *Traffic) catchUp() {
	if t == nil {
		return
	}
	for b := range t.aws.balancers.all(t.aws.Clock.Now()) {
		t.measureIfDue(b.ARN)
	}
}

func (t *Traffic) measureIfDue(balancer string) {
	if b := t.balancers[balancer]; b != nil && !b.due.IsZero() && !b.due.After(t.aws.Clock.Now()) {
		t.measure(balancer, Cause{Kind: TimePassing})
	}
}

func (t *Traffic) measureAll(cause Cause) {
	for b := range t.aws.balancers.all(t.aws.Clock.Now()) {
		t.measure(b.ARN, cause)
	}
}

func (t *Traffic) balancer(arn string) *balancerTraffic {
	if t.balancers[arn] == nil {
		t.balancers[arn] = &balancerTraffic{plain: map[int32]*Probe{}}
	}
	return t.balancers[arn]
}

func (t *Traffic) router(b *balancerTraffic) *router {
	return &router{view: t.aws.outside(), before: b.routed, routed: make(map[groupTarget]routing, len(b.routed)), groups: map[string]groupState{}}
}

// measure records the changes in a load balancer's shares, and arranges to look again when time can change them.
func (t *Traffic) measure(balancer string, cause Cause) {
	b := t.balancer(balancer)
	r := t.router(b)
	ports := convert(r.Listeners(balancer), func(l Listener) int32 { return l.Port })
	if isClassic(balancer) {
		ports = []int32{ClassicPort}
	}
	for _, port := range ports {
		b.plain[port] = t.Plain(Endpoint{balancer, port})
	}
	probes := convert(slices.Sorted(maps.Keys(b.plain)), func(port int32) *Probe { return b.plain[port] })
	probes = append(probes, b.watched...)
	destinations := convert(probes, func(p *Probe) Destination { return r.send(p.Endpoint, p.Request) })
	t.measureGroups(r, balancer, cause)
	if !r.due.IsZero() && !r.due.Equal(b.due) {
		t.aws.Clock.After(r.due.Sub(r.at), func() { t.measureIfDue(balancer) })
	}
	b.routed, b.due = r.routed, r.due
	for i, p := range probes {
		onChange := p.OnChange
		if i < len(b.plain) {
			onChange = t.OnChange
		}
		if change, changed := p.note(destinations[i], r.at, cause); changed && onChange != nil {
			onChange(change)
		}
	}
}
