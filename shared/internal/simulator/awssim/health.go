package awssim

import (
	"slices"
	"strconv"
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

// A target's states.
const (
	Initial   = "initial"
	Healthy   = "healthy"
	Unhealthy = "unhealthy"
	Unused    = "unused"
	Draining  = "draining"
)

// terminatedListed is how long a terminated instance is still a target.
const terminatedListed = 30 * time.Second

// Target is a target with its health.
type Target struct {
	TargetID
	// Instance is the target itself, or whoever holds its address now. It may be empty.
	Instance, Zone string
	// Reason and Description are empty for a healthy target.
	State, Reason, Description string

	// initialUntil is when an initial target gets its first verdict.
	initialUntil time.Time
}

// Targets returns those of a group or a Classic load balancer, draining ones too, oldest first.
func (a *AWS) Targets(arn string) []Target { return a.TargetsAt(arn, a.Clock.Now()) }

// TargetsAt is Targets as of an earlier moment.
func (a *AWS) TargetsAt(arn string, at time.Time) []Target {
	v := view{AWS: a, at: at}
	g, err := v.pool(arn)
	if err != nil {
		return nil
	}
	return v.health(g)
}

func (v view) droppedOut(g Group, t *target) bool {
	if !t.drainedAt.IsZero() && !v.at.Before(t.drainedAt) {
		return true
	}
	if g.TargetType == "ip" {
		return false
	}
	in := v.instances.get(t.ID, v.at)
	return in == nil || in.State == Terminated && v.at.Sub(in.Since) >= terminatedListed
}

func (v view) health(g Group) []Target {
	var targets []Target
	for t := range v.targets[g.ARN].all(v.at) {
		if v.droppedOut(g, t) {
			continue
		}
		in := v.instances.get(t.ID, v.at)
		if holder := v.holders.get(inVPC(g.VPC, t.ID), v.at); holder != nil {
			in = v.instances.get(*holder, v.at)
		}
		out := Target{TargetID: t.TargetID, Zone: Region + "a"}
		if in != nil {
			out.Instance, out.Zone = in.ID, in.Zone
		}
		out.State, out.Reason, out.Description = v.judge(g, t, in)
		if out.State == Initial {
			out.initialUntil = v.initialUntil(g, t, in)
		}
		targets = append(targets, out)
	}
	return targets
}

// judge gives a target's state.
func (v view) judge(g Group, t *target, in *Instance) (state, reason, description string) {
	b := v.balancers.get(g.Balancer, v.at)
	switch {
	case !t.drainedAt.IsZero():
		return Draining, "Target.DeregistrationInProgress", "Target deregistration is in progress"
	case g.TargetType == "instance" && in.State != Running:
		return Unused, "Target.InvalidState", "Target is in the " + in.State + " state"
	case b == nil || b.Fails || g.Weightless && v.needsWeight(g):
		return Unused, "Target.NotInUse", "Target group is not configured to receive traffic from the load balancer"
	case in != nil && !slices.Contains(b.Zones, in.Zone):
		return Unused, "Target.NotInUse", "Target is in an Availability Zone that is not enabled for the load balancer"
	case v.at.Before(v.initialUntil(g, t, in)):
		return Initial, "Elb.InitialHealthChecking", "Initial health checks in progress"
	}
	port := t.Port
	if fixed, err := strconv.ParseInt(g.Health.Port, 10, 32); err == nil {
		port = int32(fixed)
	}
	if !in.answers(port) {
		return Unhealthy, "Target.FailedHealthChecks", "Health checks failed"
	}
	return Healthy, "", ""
}

// needsWeight reports whether a group is checked only while it has weight.
func (v view) needsWeight(g Group) bool {
	return v.NLBSkipsWeightZero && kindFor[g.Protocol] == api.KindNetwork
}

// initialUntil is two intervals after the target could first be checked. Its group must have a load balancer.
func (v view) initialUntil(g Group, t *target, in *Instance) time.Time {
	since := []time.Time{t.registeredAt, g.AttachedAt, v.balancers.get(g.Balancer, v.at).ActiveAt}
	if g.TargetType == "instance" {
		since = append(since, in.Since)
	}
	if v.needsWeight(g) {
		since = append(since, g.WeightedAt)
	}
	first, interval := slices.MaxFunc(since, time.Time.Compare), g.Health.Interval
	if then := v.groups.get(g.ARN, first); then != nil {
		interval = then.Health.Interval // a longer interval does not make a target initial again
	}
	return first.Add(2 * time.Duration(interval) * time.Second)
}

// answers reports whether an instance, which may be nil, runs and serves a port.
func (in *Instance) answers(port int32) bool {
	return in != nil && in.State == Running && (in.Serves == nil || slices.Contains(in.Serves, port))
}
