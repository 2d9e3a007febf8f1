package model

import (
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

// AutoScalingGroupTag is the tag that Auto Scaling gives each of its instances.
const AutoScalingGroupTag = "aws:autoscaling:groupName"

// The lifecycle states that matter by name.
const (
	InService       = "InService"
	Standby         = "Standby"
	Terminating     = "Terminating"
	PendingWait     = "Pending:Wait"
	TerminatingWait = "Terminating:Wait"
	// WarmedPendingWait is the wait of a launch into the warm pool, and also that of a return to it.
	WarmedPendingWait     = "Warmed:Pending:Wait"
	WarmedTerminatingWait = "Warmed:Terminating:Wait"
	// Warmed stands for any state in the warm pool, where an event does not say which.
	Warmed = "Warmed"
)

// Lifecycle is an instance as Auto Scaling describes it.
type Lifecycle struct{ Group, State string }

// Serves tells whether an instance in this state is meant to get traffic. One that is being detached runs on as any other instance does.
func (l Lifecycle) Serves() bool {
	return l.State == InService || strings.HasPrefix(l.State, "Pending") || strings.HasPrefix(l.State, "Detach")
}

// Waits tells whether a lifecycle hook holds the instance.
func (l Lifecycle) Waits() bool { return strings.HasSuffix(l.State, ":Wait") }

// Hook is a lifecycle hook of an Auto Scaling group.
type Hook struct {
	Name string
	// Launching is false for a termination hook.
	Launching bool
	// Timeout is how long the hook holds an instance without a heartbeat.
	Timeout time.Duration
}

// IsOurHook tells whether elbsync is to complete the hook of this name.
func IsOurHook(name string) bool { return strings.HasPrefix(name, "elbsync") }

// LifecycleAction is an instance that is thought to wait in a hook of elbsync's, in one state.
type LifecycleAction struct {
	Instance string
	Lifecycle
	// Since is when the wait was first heard of.
	Since       time.Time
	HeartbeatAt time.Time
	// Hooks holds the hooks of its group as last read, so that heartbeats can go on without that read.
	Hooks []Hook
	// TriedAt is when a call was last made that may have completed its hooks, whatever the reply said.
	TriedAt time.Time
	// EndedAt is when the hooks let the instance go. The action is kept a little longer, because a read may still show the wait.
	EndedAt time.Time
	// Behind counts the looks that found targets which still had to be registered or deregistered.
	Behind int
	// Awaited says what the last look waited for. Its Reason is Waiting, unless a call failed.
	Awaited api.Finding
}

// LifecycleActions is all that is stored of them.
type LifecycleActions struct {
	Actions []LifecycleAction
	// FollowedSince is when the message was sent that keeps coming back for them. Any older one has been relieved.
	FollowedSince time.Time
}

// Deregistration is a target of an instance in Auto Scaling that may still be draining. The ledger forgets a target when it is deregistered.
type Deregistration struct {
	Instance, GroupARN string
	Target             Target
	At                 time.Time
}

// LongestDrain is the longest deregistration delay that ELB allows, and a margin.
const LongestDrain = 70 * time.Minute
