// Package payload turns a function's payload into requests.
package payload

import (
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

// Payload is a queue's batch, or else a replay.
type Payload struct {
	Batch []Message
	// Replay has several requests when several messages or records were pasted.
	// They all have the same Options.
	Replay []Request
}

// Message is one message of a queue's batch.
type Message struct {
	ID      string
	Receipt string
	Body    string
	// SentAt is when it entered the queue, or zero if the batch does not say.
	SentAt time.Time
	// Receives counts the deliveries so far, this one included.
	Receives int
	// Requests is what Body asks, unless Err says why it cannot be read.
	Requests []Request
	Err      error
}

// Options are the switches of api.Request. Status and Explain set DryRun.
type Options struct {
	DryRun  bool
	Force   bool
	Status  bool
	Explain bool
}

// Request says where to look.
type Request struct {
	Options
	// Event is the detail type or API call that it came from. It is empty for a short request.
	Event string
	// Time is when the event happened. It is zero for a short request, or if the event does not say.
	Time      time.Time
	Instances []Instance
	Resources []Resource
	// Skipped holds what was understood but is not for this stack.
	Skipped []api.Finding
}

// Instance is an instance to look at, with what the event announced about it.
type Instance struct {
	ID string
	// State is set by a state change.
	State       string
	SpotWarning bool
	// Tags is set by a tag change.
	Tags *TagChange
}

// TagChange is what an event says happened to tags.
type TagChange struct {
	Set     map[string]string
	Removed []string
}

// Resource is a load balancer or a target group to look at. A listener is given as its load balancer.
type Resource struct {
	// Exactly one of ARN and Name is set. A Name comes with the verb Asked.
	ARN  string
	Name string
	// Group is true for a target group.
	Group bool
	Verb  Verb
	// Tags is set when Verb is Tagged, and when it is Created with tags.
	Tags *TagChange
}

// Verb is what an event says happened to a resource.
type Verb int

// The verbs.
const (
	// Asked is a short request's.
	Asked Verb = iota
	Created
	Deleted
	Tagged
	// Edited is any other write, including one to a load balancer's listener.
	Edited
)
