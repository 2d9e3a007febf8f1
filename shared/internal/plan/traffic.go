package plan

import (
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

// routeServes is also true of a plain redirect, whose clients may know no other port.
func (s ResourceState) routeServes(route model.Route) bool {
	return !route.Parked() && (isPlainRedirect(route) || slices.ContainsFunc(s.weightedGroups(route), func(group model.TargetGroup) bool {
		_, synced := s.synced(group)
		return serves(group) || (synced || group.Targets == nil) && s.steeredGroup(group) && s.standingOf(group).mayServe()
	}))
}

// steeredGroup tells whether the group is one that a steered place should forward to. The targets of
// such a group are read when they are brought in step, and not beforehand.
func (s ResourceState) steeredGroup(group model.TargetGroup) bool {
	id := s.idOf(group.Name)
	return id.Named() || slices.ContainsFunc(s.placesFor(id), func(place model.Place) bool {
		listener, _ := s.Declaration.Listener(place.Port)
		return s.steers(place) || len(listener.Rules) > 0
	})
}

func isPlainRedirect(route model.Route) bool {
	return route.Redirect.Port != 0 && !answersUnreleased(route.Redirect, route.Response)
}

// servesOrAnswers is routeServes, and is also true of any redirect or fixed response.
func (s ResourceState) servesOrAnswers(route model.Route) bool {
	return s.routeServes(route) || answersItself(route)
}

// ruleServes is for a rule of ours.
func (s ResourceState) ruleServes(rule model.LiveRule) bool {
	return !rule.Foreign && s.servesOrAnswers(rule.Route)
}

func (s ResourceState) listenerServes(listener model.LiveListener) bool {
	return s.routeServes(listener.Route) || s.answersAsDeclared(listener) || slices.ContainsFunc(listener.Rules, s.ruleServes)
}

// hasClients tells whether a new rule on the port would take requests that are being served, by whoever's route,
// or that will be once the listener has been repaired.
func (s ResourceState) hasClients(port int32) bool {
	listener, remembered := s.listenerOn(port), s.Record.Status.Routes[model.Place{Port: port}].Route
	return s.listenerServes(listener) || answersItself(listener.Route) ||
		listener.ARN != "" && (s.servesOrAnswers(remembered) || s.servesAsWritten(port))
}

// servesAsWritten tells whether some place on the port serves by elbsync's last write to it, which the reads may predate.
func (s ResourceState) servesAsWritten(port int32) bool {
	for place, route := range s.routes() {
		if place.Port == port && s.servesOrAnswers(route) {
			return true
		}
	}
	return answersItself(s.listenerNow(port).Route)
}

// answersAsDeclared tells whether the listener has a redirect or a fixed response that a tag gave it.
func (s ResourceState) answersAsDeclared(listener model.LiveListener) bool {
	parked := s.ruleAt(parkedPlace(listener.Port))
	memory := s.Record.Status.Routes[model.Place{Port: listener.Port}]
	remembered := memory.Route.Equal(listener.Route) || memory.Replaced == listener.Route.Digest() // The last write may not have been made.
	return isPlainRedirect(listener.Route) || answersItself(listener.Route) && (remembered || parked.ARN != "" && !parked.Foreign)
}

// synced returns the plan of the group's targets, if this pass has brought them in step.
func (s ResourceState) synced(group model.TargetGroup) (TargetPlan, bool) {
	return lo.Find(s.Synced, func(p TargetPlan) bool { return p.Group.Name == group.Name })
}

// moves tells whether the operation changes where an existing listener or rule sends its traffic.
func (o listenerOp) moves() bool { return o.Rule.ARN != "" && !o.Rule.Route.SameAction(o.Route) }

// answers objects unless the listener on the port can take over traffic. Redirected holds the ports that lead to it.
func (c listenerChange) answers(port int32, redirected []int32) verdict {
	listener, place := c.listenerNow(port), model.Place{Port: port}
	want, declared := c.Declaration.Listener(port)
	key, onward := listenerKey(port), listener.Route.Redirect.LocalPort()
	switch {
	case overlaps(key, c.progress.Unchecked) && !overlaps(key, c.progress.Held) && !lo.HasKey(c.Set, port) &&
		(listener.ARN == "" || !c.steers(place)):
		return waitFor("the listener on port %d is not set up yet", port).evenWithForce()
	case listener.ARN == "" || !declared && !listener.Foreign:
		return holdAs(api.RemovalHeld, "there is no listener on port %d to take over", port)
	case slices.Contains(redirected, port):
		return holdAs(api.RemovalHeld, "port %d would redirect to itself", port)
	case len(redirected) > 0 && listener.Protocol != https:
		return holdAs(api.RemovalHeld, "a redirect needs HTTPS, and the listener on port %d is %s", port, listener.Protocol)
	}
	for _, rule := range want.Rules {
		at := model.Place{Port: port, Priority: rule.Priority}
		if route := c.ruleNow(at).Route; len(rule.Action.Forward) > 0 && (route.IsZero() || route.Parked()) && !c.isSet(at).goes() {
			return c.isSet(at)
		}
		if v := c.forwardsToHealth(at); v.waits() {
			return v
		}
	}
	if onward != 0 && (onward != port || isPlainRedirect(listener.Route)) {
		return c.answers(onward, append(redirected, port))
	}
	return c.forwardsToHealth(place)
}

// forwardsToHealth objects if the place forwards, and none of the groups that have its traffic has a healthy target.
func (c listenerChange) forwardsToHealth(place model.Place) verdict {
	v, port := verdict{}, place.Port
	for _, group := range c.weightedGroups(c.ruleNow(place).Route) {
		synced, ours := c.synced(group)
		if ours {
			group.Targets = lo.MapValues(lo.OmitByKeys(synced.Health, synced.leaving()), func(health model.Health, target model.Target) model.Health {
				return lo.Ternary(health.Serving() && synced.mayHaveJustLeft(target), model.Health{State: model.Initial}, health)
			})
		}
		justAttached := c.wrote(place) || groupLag.MayHide(c.Record.Status.Groups[group.Name].CreatedAt, c.Now)
		switch {
		case HasHealthy(group.Targets):
			return verdict{}
		case overlaps(TargetsKey(group.Name), c.progress.Unchecked), underCheck(group.Targets, justAttached),
			len(synced.Register) > len(synced.Refused):
			v = waitFor("the targets behind port %d are still being checked", port)
		case v.goes():
			v = holdAs(api.RemovalHeld, "the %s on port %d has no healthy target", nounOf(place), port)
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

// The protocols that end TLS. A redirect leads to the first.
const (
	https = "HTTPS"
	tls   = "TLS"
)
