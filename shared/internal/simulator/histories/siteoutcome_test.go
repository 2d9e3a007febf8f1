package histories

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file compares the state that a history of routing ends in with its tags.

// recoverFleet leaves no instance sick, stopped or drained.
func (w *world) recoverFleet() {
	if !w.Routing.Recovers {
		return
	}
	for _, in := range w.aws.Instances() {
		if in.VPC == "" {
			continue
		}
		if len(in.Serves) == 0 {
			w.serve(in.ID, servedPorts)
		}
		if in.Tags[api.TagDrain] != "" {
			w.try("undrain "+in.ID, w.aws.Tag(in.ID, nil, api.TagDrain))
		}
		if in.State == awssim.Stopped {
			w.try("start "+in.ID, w.aws.Start(in.ID))
		}
	}
}

// sweepAndSettle lets each sweep's work run to its end, which takes 10 minutes where a group waits for health or lingers.
func (w *world) sweepAndSettle() {
	w.swept = true
	w.sweep()
	w.drainQueues()
}

// An ending is ELB and the standing problems once all is done.
type ending struct {
	*world
	tags     site
	groups   map[string]siteGroup
	places   map[place]awssim.ListenerRule
	problems []api.Finding
}

func (w *world) checkSite() {
	if w.deleted {
		w.saw(siteDeleted)
		for _, g := range w.aws.Groups() {
			w.violate(noLeaks, "%s has outlived its load balancer", g.ARN)
		}
		return
	}
	e := ending{w, w.site(), w.site().allGroups(), ourPlaces(w.aws.Listeners(w.balancer)), w.standingProblems(w.slots[0])}
	w.note("standing problems: %v", e.problems)
	e.checkPlaces()
	e.checkGroups()
	for _, l := range w.aws.Listeners(w.balancer) {
		e.checkAdditions(l)
	}
	for _, problem := range e.problems {
		if !e.hasCause(problem) {
			w.violate(converges, "the problem %s has no cause: %s", problem.Reason, problem.Message)
		}
	}
	e.count()
}

// told reports whether a standing problem names one of these tags or groups.
func (e ending) told(names ...string) bool {
	return lo.SomeBy(e.problems, func(problem api.Finding) bool {
		return lo.SomeBy(names, func(name string) bool { return problem.Resource == name || strings.Contains(problem.Message, name) })
	})
}

func (e ending) stands(reason api.Reason) bool {
	return lo.SomeBy(e.problems, func(problem api.Finding) bool { return problem.Reason == reason })
}

func groupTag(id string) string {
	return lo.Ternary(id < "a", "elbsync:listener:", "elbsync:group:") + id
}

// live returns the group that is as the tags declare it.
func (e ending) live(id string) (awssim.Group, bool) {
	want, declared := e.groups[id]
	return lo.Find(e.aws.Groups(), func(g awssim.Group) bool { return declared && idIn(g.ARN) == id && want.fits(g) })
}

func (e ending) checkPlaces() {
	for _, at := range e.tags.places() {
		want, _ := e.tags.at(at)
		names := append(lo.Map(want.Forward, func(to weighted, _ int) string { return groupTag(to.Group) }), at.tag())
		if difference := e.difference(at, want); difference != "" && !e.told(names...) {
			e.violate(converges, "%s %s, and no problem says why: %v", at.tag(), difference, e.places[at])
		}
	}
	for _, at := range inOrder(e.places) {
		_, declared := e.tags.at(at)
		_, listens := e.tags.Fronts[at.port]
		parks := at.priority == parkedPriority && e.tags.Fronts[at.port].Maintenance
		if !declared && !parks && !e.told(at.tag()) && (listens || !e.told(place{at.port, 0}.tag())) && (at.priority != parkedPriority || len(e.problems) == 0) {
			e.violate(noLeaks, "%v is left over, and no problem says why: %v", at, e.places[at])
		}
	}
}

var answers = map[string]awssim.Route{
	toHTTPS: {Redirect: awssim.Redirect{Port: "443"}}, toHost: {Redirect: awssim.Redirect{Host: "www.example.org"}},
	toPath: {Redirect: awssim.Redirect{Path: "/new"}}, forbidden: {FixedResponse: "403"}, maintenance: {FixedResponse: "503"},
}

// difference says how a place is not as declared. A group that is empty may lack its share, as long as another has one.
func (e ending) difference(at place, want siteRule) string {
	have, exists := e.places[at]
	live := lo.Map(have.Conditions, func(c awssim.Condition, _ int) string {
		c.Values = slices.Sorted(slices.Values(c.Values))
		return c.String()
	})
	switch answer := answers[want.Answer]; {
	case !exists:
		return "is missing"
	case at.priority != 0 && !lo.ElementsMatch(live, conditions[want.When].live):
		return "has other conditions"
	case have.FixedResponse != answer.FixedResponse || have.Redirect.String() != answer.Redirect.String():
		return "has another action"
	case want.Answer != "":
		return ""
	}
	weights := map[string]int32{}
	for _, to := range want.Forward {
		g, exists := e.live(to.Group)
		if !exists {
			return "lacks the group " + to.Group
		}
		if to.Weight > 0 && (weightIn(have, g.ARN) > 0 || !e.isEmpty(g.ARN)) {
			weights[g.ARN] = to.Weight
		}
		if len(have.Weighted) > 1 && weightIn(have, g.ARN) > 0 && e.groups[to.Group].Sticky && !have.Sticky {
			return "is not sticky"
		}
	}
	for _, to := range have.Forwards() {
		_, named := want.weight(idIn(to.Group))
		switch alone := len(weights) == 1 && to.Weight > 0 && weights[to.Group] > 0; {
		case !named, !alone && to.Weight != weights[to.Group]:
			return "has another weight for " + to.Group
		case to.Weight > 0 && e.isEmpty(to.Group) && e.hasTaker(at, e.now()):
			e.violate(sharesMove, "%s still sends requests to the empty group %s", at.tag(), to.Group)
		}
	}
	return lo.Ternary(lo.SomeBy(lo.Keys(weights), func(group string) bool { return weightIn(have, group) == 0 }), "gives a group no share", "")
}

const failoverCount = "target_group_health.dns_failover.minimum_healthy_targets.count"

func (e ending) checkGroups() {
	for _, id := range sortedKeys(e.groups) {
		g, exists := e.live(id)
		switch sticky := g.Attributes["stickiness.enabled"] == "true"; {
		case e.tags.optional(id):
		case !exists && !e.told(groupTag(id)):
			e.violate(converges, "%s has no group, and no problem says why", groupTag(id))
		case !exists:
		case sticky != e.groups[id].Sticky && (!sticky || e.emptied.IsZero()) && len(e.problems) == 0:
			e.violate(converges, "%s has the wrong stickiness, and no problem says why", g.ARN)
		case g.Attributes[failoverCount] == "off" && e.hasDeclaredShare(g.ARN) && e.emptied.IsZero():
			e.violate(converges, "%s has a share, and its DNS failover is still off", g.ARN)
		default:
			e.checkMembers(g, e.groups[id])
		}
	}
	for _, g := range e.aws.Groups() {
		if wanted, _ := e.live(idIn(g.ARN)); wanted.ARN != g.ARN && (g.Balancer == "" || len(e.problems) == 0) {
			e.violate(noLeaks, "%s is left over", g.ARN)
		}
	}
	for _, group := range e.withdrawing() {
		if len(e.drifted) == 0 {
			e.violate(keepsNLB, "%s has no share, and would take zones out of DNS", group)
		}
	}
}

// hasDeclaredShare leaves out a listener that is kept although its tag has gone, and weights that somebody else set.
func (e ending) hasDeclaredShare(group string) bool {
	return lo.SomeBy(e.tags.places(), func(at place) bool { return weightIn(e.places[at], group) > 0 && e.drifted[at].IsZero() })
}

func (e ending) checkMembers(g awssim.Group, want siteGroup) {
	targets := lo.Reject(e.aws.Targets(g.ARN), func(t awssim.Target, _ int) bool { return t.State == awssim.Draining })
	for _, in := range e.aws.Instances() {
		ports, readable := want.portsOf(in)
		have := lo.FilterMap(targets, func(t awssim.Target, _ int) (int32, bool) { return t.Port, t.Instance == in.ID })
		missing, extra := lo.Difference(ports, have)
		switch {
		case !readable && !e.stands(api.InvalidPorts) && !e.told(groupTag(idIn(g.ARN))):
			e.violate(converges, "the ports of %s cannot be read, and no problem says so", in.ID)
		case !readable:
			e.saw(portsUnreadable)
		case len(missing) > 0 && !e.told(groupTag(idIn(g.ARN))):
			e.violate(converges, "%s lacks %s on %v", g.ARN, in.ID, missing)
		case len(extra) > 0 && (leavesAtOnce(in) || !e.told(g.ARN, groupTag(idIn(g.ARN)))):
			e.violate(converges, "%s still has %s on %v", g.ARN, in.ID, extra)
		default:
			e.sawIf(portsFromTag, len(have) > 1)
			e.sawIf(matchedAny, len(have) > 0 && len(want.Roles) > 1)
		}
	}
}

// checkAdditions allows for an emptied table, which alone said what elbsync had added.
func (e ending) checkAdditions(l awssim.Listener) {
	f, declared := e.tags.Fronts[l.Port]
	missing, extra := lo.Difference(f.Extras, lo.Without(l.ExtraCertificates, theirCertificate))
	tuning := tunings[e.tags.Kind]
	switch tuned := l.Attributes[tuning[0]] == tuning[1]; {
	case !declared:
	case len(missing) > 0, len(extra) > 0 && e.emptied.IsZero():
		e.violate(converges, "port %d has the extra certificates %v", l.Port, l.ExtraCertificates)
	case tuned != f.Tuned && (f.Tuned || e.emptied.IsZero()):
		e.violate(converges, "port %d has the attributes %v", l.Port, l.Attributes)
	}
}

// hasCause is what keeps a problem from excusing everything: where nothing is wrong, ELB must equal the tags.
func (e ending) hasCause(problem api.Finding) bool {
	_, secure := e.tags.Fronts[443]
	deadEnd := !secure && lo.SomeBy(e.tags.places(), func(at place) bool { rule, _ := e.tags.at(at); return rule.Answer == toHTTPS })
	unwell := lo.SomeBy(lo.Values(e.groups), e.unwell)
	reshaped := lo.SomeBy(e.aws.Groups(), func(g awssim.Group) bool {
		want, declared := e.groups[idIn(g.ARN)]
		return declared && !want.fits(g) && !want.Auto
	})
	unchecked := e.tags.Kind == nlb && (e.Routing.SkipsWeightZero || e.Routing.RefusesMixed || secure && e.everSticky())
	theirs := len(theirsOn(e.aws.Listeners(e.balancer))) > 0 || !e.emptied.IsZero() || len(e.drifted) > 0
	switch problem.Reason {
	case api.Conflict:
		return theirs
	case api.RemovalHeld:
		return unwell || deadEnd || reshaped || unchecked || theirs
	case api.ReplacementRequired:
		return reshaped || unchecked || unwell
	case api.TooFewHealthy:
		return unwell || unchecked || e.stands(api.RemovalHeld) || e.stands(api.ReplacementRequired) || e.stands(api.Conflict)
	case api.InvalidPorts:
		return e.hasUnreadablePorts(problem.Resource)
	case api.NoInstanceWanted:
		return unwell || e.stands(api.RemovalHeld) || e.stands(api.Conflict)
	case api.Refused:
		keptListener := len(e.aws.Listeners(e.balancer)) > len(lo.PickBy(e.tags.Fronts, func(port int32, _ front) bool { return lo.HasKey(e.places, place{port, 0}) }))
		return e.Routing.RefusesMixed && strings.Contains(problem.Message, "different target types") ||
			keptListener && strings.Contains(problem.Message, "stickiness")
	case api.NoDestination:
		return deadEnd
	}
	return false
}

// hasUnreadablePorts reports whether the instance's tag is bad, and a group that exists has been told to read it.
// That may be an old group which still serves.
func (e ending) hasUnreadablePorts(instance string) bool {
	in, _ := e.aws.Instance(instance)
	value, tagged := in.Tags[portsTag]
	return tagged && portValues[value] == nil && lo.SomeBy(e.aws.Groups(), func(g awssim.Group) bool {
		return lo.SomeBy(e.sites, func(v siteVersion) bool { return v.allGroups()[idIn(g.ARN)].PortTag })
	})
}

func (e ending) everSticky() bool {
	return lo.SomeBy(e.sites, func(v siteVersion) bool {
		return lo.SomeBy(lo.Values(v.allGroups()), func(g siteGroup) bool { return g.Sticky })
	})
}

// unwell reports whether the group wants too few targets, or one that does not answer.
func (e ending) unwell(g siteGroup) bool {
	count := 0
	for _, in := range e.aws.Instances() {
		ports, readable := g.portsOf(in)
		if count += len(ports); !readable || !lo.Every(in.Serves, ports) {
			return true
		}
	}
	return count < lo.Ternary(g.NeedsTwo, 2, 1)
}

// checkFurtherSitePass keeps the table where a problem stands, since a hold may rest on what was stored.
// It keeps the grace, because a person's own replay tries again what ELB refused.
func (w *world) checkFurtherSitePass() {
	if w.settled = true; w.Rebuild && len(w.standingProblems(w.slots[0])) == 0 {
		w.emptyTable()
	}
	w.note("a further pass")
	if _, err := w.stack.Ask(api.Request{LoadBalancers: []string{w.balancer}, KeepGrace: true}); err != nil {
		w.violate(converges, "a further pass failed: %v", err)
	}
}
