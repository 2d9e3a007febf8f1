package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file says where traffic goes, as far as ELB's answers tell.

// failsOpen tells whether ELB sends a group's traffic to targets that have not passed their health checks.
// An ALB or an NLB does that when no target has. Only those whose instances run can answer it.
func failsOpen(targets map[model.Target]model.Health) bool {
	return !HasHealthy(targets) && slices.ContainsFunc(lo.Values(targets), func(h model.Health) bool { return h.State == model.Unhealthy })
}

// HasHealthy tells whether ELB sends a group's traffic to healthy targets alone.
func HasHealthy(targets map[model.Target]model.Health) bool {
	return slices.ContainsFunc(lo.Values(targets), model.Health.Serving)
}

// WithUnseenTargets returns the group's targets. Those that were registered too recently for a read to be sure to show
// them in use count as initial, or one stale read could make a group that serves seem idle.
func WithUnseenTargets(group model.TargetGroup, ledger model.Ledger, now time.Time) map[model.Target]model.Health {
	targets := lo.Assign(group.Targets)
	for _, row := range ledger.Rows() {
		unseen := targets[row.Target].State == "" || targets[row.Target].State == model.Unused
		if row.GroupARN == group.ARN && row.State == model.Present && unseen && targetLag.MayHide(row.Since, now) {
			targets[row.Target] = model.Health{State: model.Initial}
		}
	}
	return targets
}

// InstancesOf returns the instance of each registered target of the group. An address that the ledger lacks stands for itself.
func InstancesOf(group model.TargetGroup, ledger model.Ledger) map[model.Target]string {
	instanceOf := map[model.Target]string{}
	for target, health := range group.Targets {
		if health.Registered() {
			instanceOf[target] = target.ID
		}
	}
	for _, row := range ledger.Rows() {
		if row.GroupARN == group.ARN && row.State != model.Left && lo.HasKey(instanceOf, row.Target) {
			instanceOf[row.Target] = row.Instance
		}
	}
	return instanceOf
}

// serves tells whether a target of the group carries traffic, or is about to.
func serves(group model.TargetGroup) bool {
	return HasHealthy(group.Targets) || slices.ContainsFunc(lo.Keys(group.Running), func(target model.Target) bool {
		state := group.Targets[target].State
		return state == model.Unhealthy || state == model.Initial
	})
}

// listenerServes is also true of a redirect, whose clients may know no other port.
func (s ResourceState) listenerServes(listener model.LiveListener) bool {
	return listener.RedirectTo != 0 || slices.ContainsFunc(s.groupsOf(listener), serves)
}

// groupsOf returns the groups that a listener forwards to. One that was not read has only its ARN and name.
func (s ResourceState) groupsOf(listener model.LiveListener) []model.TargetGroup {
	return lo.Map(listener.Groups, func(ref string, _ int) model.TargetGroup {
		unread := model.TargetGroup{ARN: ref, Name: model.ParseARN(ref).Name}
		return lo.FindOrElse(lo.Values(s.Groups), unread, func(g model.TargetGroup) bool { return cmp.Or(g.ARN, g.Name) == ref })
	})
}

// synced returns the plan of the group's targets, if this pass has brought them in step.
func (s ResourceState) synced(group model.TargetGroup) (TargetPlan, bool) {
	return lo.Find(s.Synced, func(p TargetPlan) bool { return p.Group.Name == group.Name })
}

// moves tells whether the operation changes where an existing listener sends its traffic.
func (s ResourceState) moves(set listenerOp) bool {
	return set.Have.ARN != "" && !set.Have.LeadsTo(set.Want.Default.Redirect.Port, s.Groups[set.Group].ARN)
}

// listenerNow returns the listener on the port, as this pass has left it so far.
func (s ResourceState) listenerNow(port int32) model.LiveListener {
	set, changed := s.Set[port]
	if !changed {
		return s.listenerOn(port)
	}
	listener := model.LiveListener{ARN: "set", Port: port, Protocol: set.Want.Protocol, RedirectTo: set.Want.Default.Redirect.Port}
	if set.Group != "" {
		listener.Groups = []string{cmp.Or(s.Groups[set.Group].ARN, set.Group)}
	}
	return listener
}

// GroupsAtStake returns the groups whose targets the guard needs to know before any step runs: those that may
// lose their traffic, and other people's that a redirect may lead to. A converged load balancer has none.
func (s ResourceState) GroupsAtStake() []model.TargetGroup {
	var groups []model.TargetGroup
	for _, name := range s.ourGroups() {
		if s.inUse(s.Groups[name]) && !slices.Contains(s.DesiredNames(), name) {
			groups = append(groups, s.Groups[name])
		}
	}
	for _, have := range s.Listeners {
		want, desired := s.Declaration.Listener(have.Port)
		if have.Foreign || desired && !s.moves(listenerOp(s.setListener(want))) {
			continue
		}
		groups = append(groups, s.groupsOf(have)...)
		for port, hops := want.Default.Redirect.Port, 0; port != 0 && hops < len(s.Listeners); hops++ {
			destination := s.listenerOn(port)
			groups = append(groups, lo.Reject(s.groupsOf(destination), func(g model.TargetGroup, _ int) bool { return g.Ours })...)
			port = destination.RedirectTo
		}
	}
	return lo.UniqBy(groups, func(g model.TargetGroup) string { return g.ARN })
}

// AdditionsAtStake tells whether the plan could destroy the rules, and the certificates, that others added to a listener.
func (s ResourceState) AdditionsAtStake(have model.LiveListener) (rules, certificates bool) {
	want, desired := s.Declaration.Listener(have.Port)
	rules = !desired && s.Resource.Kind == api.KindApplication
	certificates = have.TLS.Certificate != "" && want.TLS.Certificate == ""
	return rules && !have.Foreign, certificates && !have.Foreign
}

// answers objects unless the listener on the port can take over traffic. Redirected holds the ports that lead to it.
func (c listenerChange) answers(port int32, redirected []int32) verdict {
	listener := c.listenerNow(port)
	_, declared := c.Declaration.Listener(port)
	key := listenerKey(port)
	switch {
	case overlaps(key, c.progress.Unchecked) && !overlaps(key, c.progress.Held) && !lo.HasKey(c.Set, port):
		return waitFor("the listener on port %d is not set up yet", port).evenWithForce()
	case listener.ARN == "" || !declared && !listener.Foreign:
		return holdAs(api.RemovalHeld, "there is no listener on port %d to take over", port)
	case slices.Contains(redirected, port):
		return holdAs(api.RemovalHeld, "port %d would redirect to itself", port)
	case len(redirected) > 0 && listener.Protocol != https:
		return holdAs(api.RemovalHeld, "a redirect needs HTTPS, and the listener on port %d is %s", port, listener.Protocol)
	case listener.RedirectTo != 0:
		return c.answers(listener.RedirectTo, append(redirected, port))
	}
	v := verdict{}
	for _, group := range c.groupsOf(listener) {
		synced, ours := c.synced(group)
		if ours {
			group.Targets = synced.Health
		}
		justAttached := lo.HasKey(c.Set, port) || groupLag.MayHide(c.Record.Status.Groups[group.Name].CreatedAt, c.Now)
		switch {
		case HasHealthy(group.Targets):
			return verdict{}
		case overlaps(TargetsKey(group.Name), c.progress.Unchecked), underCheck(group.Targets, justAttached),
			len(synced.Register) > len(synced.Refused):
			v = waitFor("the targets behind port %d are still being checked", port)
		case v.goes():
			v = holdAs(api.RemovalHeld, "the listener on port %d has no healthy target", port)
		}
	}
	return v
}

// underCheck tells whether a health check is under way. ELB calls a target unused until its group has a listener.
func underCheck(targets map[model.Target]model.Health, justAttached bool) bool {
	return slices.ContainsFunc(lo.Values(targets), func(health model.Health) bool {
		return health.State == model.Initial || justAttached && health.State == model.Unused
	})
}

// https is the protocol that a redirect leads to.
const https = "HTTPS"
