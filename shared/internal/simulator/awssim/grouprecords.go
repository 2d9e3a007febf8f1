package awssim

import (
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// GroupRecord is what a group has been to clients, whichever requests are watched. Each list is oldest first.
type GroupRecord struct {
	// Balancer is the last one that used it.
	Balancer string
	// Reached holds the times in which it had weight in a default action, or in a rule that is not parked, of an active
	// load balancer. Config.PropagationDelay lengthens them.
	Reached []Period
	// ReachedUnhealthy holds the times in which it had such weight but no healthy target.
	ReachedUnhealthy []Period
	// Withdrawals holds the times in which it would take an NLB's zones out of DNS: it had DNS failover on and no healthy
	// target, while another group of the NLB had one.
	Withdrawals []Period
}

// Group returns the record of a group, which outlives it. It is zero for one that has never been in use.
func (t *Traffic) Group(arn string) GroupRecord {
	t.catchUp()
	record, _ := found(t.groups[arn])
	now := t.aws.Clock.Now()
	return GroupRecord{record.Balancer, periods(record.Reached).until(now), periods(record.ReachedUnhealthy).until(now), periods(record.Withdrawals).until(now)}
}

// Withdrawal is one of a group's Withdrawals.
type Withdrawal struct {
	Group string
	Period
}

// Withdrawals returns those of all the groups that a load balancer was the last to use, by group.
func (t *Traffic) Withdrawals(balancer string) (all []Withdrawal) {
	t.catchUp()
	for _, group := range slices.Sorted(maps.Keys(t.groups)) {
		if record := t.groups[group]; record.Balancer == balancer {
			for _, p := range periods(record.Withdrawals).until(t.aws.Clock.Now()) {
				all = append(all, Withdrawal{group, p})
			}
		}
	}
	return all
}

// reachable returns the groups to which some request can go.
func (l Listener) reachable() (groups []string) {
	for _, rule := range append([]ListenerRule{{Route: l.Route}}, l.Rules...) {
		for _, to := range rule.Forwards() {
			if to.Weight > 0 && !rule.Parked() {
				groups = append(groups, to.Group)
			}
		}
	}
	return groups
}

// measureGroups brings up to date the records of the groups that a load balancer uses, or has just stopped using.
func (t *Traffic) measureGroups(r *router, balancer string, cause Cause) {
	var inUse, reachable, straggling []string
	if r.active(balancer) != nil {
		for l := range r.listeners[balancer].all(r.at) {
			inUse, reachable = append(inUse, l.Groups()...), append(reachable, l.reachable()...)
			for old := range r.earlier(l) {
				straggling = append(straggling, old.reachable()...)
			}
		}
	}
	// Every group in use is looked at, so that the router knows its targets when it gets a share.
	anyHealthy := lo.CountBy(inUse, func(group string) bool { return r.group(group).healthy }) > 0
	b, attached := t.balancers[balancer], lo.Uniq(slices.Concat(inUse, straggling))
	for _, arn := range lo.Uniq(slices.Concat(b.attached, attached)) {
		g, _ := r.Group(arn)
		if g.Balancer != "" && g.Balancer != balancer {
			continue // The other load balancer keeps its record now.
		}
		if t.groups[arn] == nil {
			t.groups[arn] = &GroupRecord{}
		}
		record, weighted := t.groups[arn], slices.Contains(reachable, arn)
		unhealthy := slices.Contains(inUse, arn) && !r.group(arn).healthy
		record.Balancer = balancer
		record.Reached = periods(record.Reached).with(weighted || slices.Contains(straggling, arn), r.at, cause)
		record.ReachedUnhealthy = periods(record.ReachedUnhealthy).with(weighted && unhealthy, r.at, cause)
		record.Withdrawals = periods(record.Withdrawals).with(unhealthy && anyHealthy && r.failsOver(g), r.at, cause)
	}
	b.attached = attached
}

// failsOver reports whether a group's having no healthy target is enough to withdraw a zone.
func (v view) failsOver(g Group) bool {
	const minimum = "target_group_health.dns_failover.minimum_healthy_targets."
	on := g.Attributes[minimum+"count"] != "off" || g.Attributes[minimum+"percentage"] != "off"
	return on && kindFor[g.Protocol] == api.KindNetwork && (!g.Weightless || !v.NLBFailoverSkipsWeightZero)
}

// Closure is the lowering of a group to weight 0 on an NLB's listener, which closes its open connections.
// A group that leaves the action keeps them.
type Closure struct {
	Endpoint
	Group string
	At    time.Time
	Cause Cause
}

// Closures returns those of every load balancer, oldest first.
func (t *Traffic) Closures() []Closure { return t.closures }

func (t *Traffic) noteClosures(old, l Listener, call *Call) {
	if t == nil || kindFor[l.Protocol] != api.KindNetwork {
		return
	}
	for _, to := range l.Forwards() {
		if to.Weight == 0 && old.gives(to.Group) {
			closure := Closure{Endpoint{l.Balancer, l.Port}, to.Group, t.aws.Clock.Now(), writeCause("ModifyListener", l.Balancer, call)}
			if t.closures = append(t.closures, closure); t.OnClosure != nil {
				t.OnClosure(closure)
			}
		}
	}
}
