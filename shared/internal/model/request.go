package model

import (
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

// Request is one event or one short request. An event says only where to look, and never what to do.
type Request struct {
	Options
	// Event is the detail type or API call that the request came from. It is empty for a short request.
	Event string
	// Time is when the event happened. It is zero for a short request, or if the event does not say.
	Time time.Time
	// Caller is the ARN of whoever made the call, if CloudTrail says.
	Caller string
	// Targets holds the targets that the call registered or deregistered.
	Targets   []Target
	Instances []InstanceEvent
	// InstanceNames holds the private IP addresses and Name tags that an explanation has to look up.
	InstanceNames []string
	Resources     []ResourceEvent
	// Pause and Reason are those of api.Request.
	Pause  *bool
	Reason string
	// LifecycleActions, AddOn and AnnouncedChange are those of api.Request.
	LifecycleActions bool
	AddOn            api.AddOnKind
	AnnouncedChange  string
	// Skipped holds what was understood but is not for this stack.
	Skipped []api.Finding
}

// Options are fixed for a whole pass. The switches are those of api.Request; Status and Explain set DryRun.
type Options struct {
	DryRun    bool
	Force     bool
	KeepGrace bool
	Status    bool
	Explain   bool
	// Polls is set for a status that was not also asked for as a dry run. It may come every few seconds, so it asks no add-on.
	Polls bool
	Cause Cause
}

// Cause is how a request reached the function.
type Cause int

// The causes.
const (
	// Queued is a message from a queue, which can come back later.
	Queued Cause = iota
	// Replayed is a direct invocation, whose caller waits for a report.
	Replayed
)

// Origin ties an event to its request once several requests have been merged. Parsers leave it zero.
type Origin struct {
	// Request is the request's position in the invocation, and Time is the request's time.
	Request int
	Time    time.Time
	// Event and Caller are the request's.
	Event, Caller string
}

// InstanceEvent names an instance, with what was announced about it.
type InstanceEvent struct {
	Origin
	ID string
	// State is set by a state change.
	State       string
	SpotWarning bool
	// Tags is set by a tag change.
	Tags *TagChange
	// Lifecycle is set by an event of Auto Scaling, and Hook by one of a lifecycle action.
	Lifecycle Lifecycle
	Hook      string
	// GrantDrain and RevokeDrain are set for an instance in those lists of a short request.
	GrantDrain, RevokeDrain bool
}

// Urgent tells whether the event comes by the urgent queue.
func (e InstanceEvent) Urgent() bool { return e.SpotWarning || e.Lifecycle.State != "" }

// ResourceEvent names a load balancer or a target group. A listener is given as its load balancer.
type ResourceEvent struct {
	Origin
	// Exactly one of ARN and Name is set. A Name comes with the verb Asked.
	ARN  string
	Name string
	// Group is true for a target group.
	Group bool
	Verb  Verb
	// Tags is set when Verb is Tagged, and when it is Created with tags.
	Tags *TagChange
}

// TagChange is what an event says happened to tags.
type TagChange struct {
	Set     map[string]string
	Removed []string
}

// Verb is what an event says happened to a resource.
type Verb int

// The verbs.
const (
	// Asked is the verb of a short request, which announces nothing.
	Asked Verb = iota
	Created
	Deleted
	Tagged
	// Edited is any other write, including one to a load balancer's listener.
	Edited
)
