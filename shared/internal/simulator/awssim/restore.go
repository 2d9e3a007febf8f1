package awssim

import (
	"maps"
	"slices"
	"time"
)

// Snapshot is an account's resources at one moment, with their ids and ages. It lacks the table and the queues.
type Snapshot struct {
	// Serial is how many ids had been given out, so that none is given out again.
	Serial    int
	Instances []Instance
	Balancers []Balancer
	// Groups need list only the attributes that differ from AWS's defaults.
	Groups    []Group
	Listeners []Listener
	Targets   []Registration
	// Executions holds the state machine's runs by name.
	Executions map[string]Execution
}

// Registration is a target in a Snapshot.
type Registration struct {
	// Group is the ARN of a target group or a Classic load balancer.
	Group string
	TargetID
	// DrainedAt is zero unless the target has been deregistered.
	RegisteredAt, DrainedAt time.Time
}

// Restore fills an empty account from a snapshot, with no event, and resumes the executions that had not ended.
// The clock must already show the snapshot's time.
func (a *AWS) Restore(s Snapshot) {
	// The resources date from the beginning of time, so that a stale read finds them too.
	var always time.Time
	a.serial = max(a.serial, s.Serial)
	for _, in := range s.Instances {
		a.instances.set(in.ID, always, &in)
		for _, nic := range in.Interfaces {
			a.hold(in.VPC, nic, &in.ID)
		}
	}
	for _, b := range s.Balancers {
		a.balancers.set(b.ARN, always, &b)
		a.listeners[b.ARN] = &registry[Listener]{}
		if isClassic(b.ARN) {
			a.targets[b.ARN] = &registry[target]{}
		}
	}
	for _, g := range s.Groups {
		g.Attributes = merged(defaultAttributes(g.Shape), g.Attributes, nil)
		a.groups.set(g.ARN, always, &g)
		a.named[g.Name] = append(a.named[g.Name], g.ARN)
		a.targets[g.ARN] = &registry[target]{}
	}
	for _, l := range s.Listeners {
		a.listeners[l.Balancer].set(l.ARN, always, &l)
	}
	for _, r := range s.Targets {
		a.targets[r.Group].set(r.String(), always, &target{r.TargetID, r.RegisteredAt, r.DrainedAt})
	}
	for _, name := range slices.Sorted(maps.Keys(s.Executions)) {
		execution := s.Executions[name]
		a.executions[name] = &execution
		if !execution.Ended && a.OnExecution != nil {
			a.OnExecution(&execution)
		}
	}
}
