// Package readiness is one step of a readiness run: is the load balancer active, and does its name resolve?
// The same state machine also waits until a change of a declared name is in sync in Route 53.
package readiness

import (
	"context"
	"time"

	"github.com/miekg/dns"
)

// Format is the version of State. Running executions hold it, so every version must stay readable.
const Format = 1

// State is an execution's input, and both the input and the output of each step.
// The state machine reads done, outcome and waitSeconds.
type State struct {
	Format          int    `json:"format"`
	LoadBalancerARN string `json:"loadBalancerArn"`
	Attempt         int    `json:"attempt"`

	// Change is set for a run that follows a change in Route 53, and not the load balancer's own name.
	Change Change `json:"change,omitzero"`

	// StartedAt is set by the first step, so that the input is the same on every try to start.
	StartedAt time.Time `json:"startedAt,omitzero"`
	// ActiveAt is when the load balancer was first seen active.
	ActiveAt time.Time `json:"activeAt,omitzero"`

	Done        bool    `json:"done"`
	WaitSeconds int     `json:"waitSeconds"`
	Outcome     Outcome `json:"outcome"`
	// Message says what the run waits for, or why it ended unready.
	Message string `json:"message,omitempty"`
	// Addresses is set with the outcome Ready, unless DNS is off.
	Addresses []string `json:"addresses,omitempty"`
	// FellBack is true when no name server could be reached, and the resolver was used instead.
	FellBack bool `json:"fellBack,omitempty"`

	// Missing is true when the last step did not find the load balancer.
	Missing bool `json:"missing,omitempty"`
	// Patience is how many more steps may reach no name server before the run falls back.
	Patience int `json:"patience,omitempty"`
	// MissUntil is when the resolver forgets the miss that it last gave.
	MissUntil time.Time `json:"missUntil,omitzero"`
}

// Outcome is how a run ended. It is empty until Done.
type Outcome string

// The outcomes.
const (
	Ready    Outcome = "ready"
	NotReady Outcome = "not-ready"
	// Gone is a deleted load balancer.
	Gone Outcome = "gone"
)

// Network sends one DNS query to server, a HOST:PORT. An empty server is the system's resolver.
type Network interface {
	Exchange(ctx context.Context, query *dns.Msg, server string) (*dns.Msg, error)
}
