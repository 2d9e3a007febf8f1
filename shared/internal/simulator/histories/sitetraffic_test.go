package histories

import (
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file holds each write in a history of routing to what it does to the requests of every client.

type snapshot struct {
	listeners []awssim.Listener
	places    map[place]awssim.ListenerRule
	trips     []trip
	// withdrawing holds the groups without a share that would take an NLB's zones out of DNS.
	withdrawing []string
	closures    int
	// healthy is true if the group that is being written to has a healthy target.
	healthy bool
}

// A trip is where a client's request to a port goes.
type trip struct {
	port int32
	client
	awssim.Destination
}

func (t trip) String() string {
	return fmt.Sprintf("%s %s%s %v on port %d", t.Method, t.Host, t.Path, t.Headers, t.port)
}

// snapshot judges a change of route by where it leads once it has spread, and other writes by the requests of this moment.
func (w *world) snapshot(c *awssim.Call) snapshot {
	s := snapshot{listeners: w.aws.Listeners(w.balancer), closures: len(w.traffic.Closures()), withdrawing: w.withdrawing()}
	s.places, s.healthy = ourPlaces(s.listeners), c.Targets != nil && anyHealthy(w.aws.Targets(c.Resource))
	if isRouteWrite(c) {
		w.traffic.Endpoints() // It records what is due, which must not be done without the delay.
		w.aws.PropagationDelay = 0
		defer func() { w.aws.PropagationDelay = w.Routing.Propagation }()
	}
	for _, port := range listenerPorts {
		for _, c := range clients[:lo.Ternary(w.site().Kind == alb, len(clients), 1)] {
			s.trips = append(s.trips, trip{port, c, w.traffic.Send(awssim.Endpoint{Balancer: w.balancer, Port: port}, c.Request)})
		}
	}
	return s
}

func (w *world) withdrawing() (groups []string) {
	for _, period := range w.traffic.Withdrawals(w.balancer) {
		if g, _ := w.aws.Group(period.Group); period.Ongoing && g.Weightless {
			groups = append(groups, g.ARN)
		}
	}
	return groups
}

// A siteWrite is a write with all that it changed.
type siteWrite struct {
	*world
	*look
	call  *awssim.Call
	after snapshot
	// tags is what the function read.
	tags site
	// at is the place that it changed, with what was there and what is.
	at       place
	from, to awssim.ListenerRule
}

const rounding = 1e-9

func (w *world) judgeSiteWrite(l *look, c *awssim.Call) {
	e := siteWrite{world: w, look: l, call: c, after: w.snapshot(c), tags: w.siteOf(l)}
	e.at, _ = lo.Find(inOrder(w.before.places, e.after.places), func(p place) bool {
		return w.before.places[p].String() != e.after.places[p].String()
	})
	e.from, e.to = w.before.places[e.at], e.after.places[e.at]
	for i, after := range e.after.trips {
		before := w.before.trips[i]
		if objection := e.objectTo(before, after); objection != "" {
			w.violate(movesToHealth, "%s: %v went from %.3f answered to %.3f, but %s", describe(c), after, before.Answered, after.Answered, objection)
		}
	}
	if c.Operation == "CreateListener" {
		var port int32
		must(fmt.Sscan(c.Detail, &port))
		l.opened = append(l.opened, port)
	}
	for _, g := range e.aws.Groups() {
		if idIn(g.ARN) == ownID(e.at.port) && e.at.priority == 0 && (e.switchesInOneCall() || g.Balancer != "") {
			e.switchedOff[g.ARN] = g.Balancer == ""
		}
	}
	e.judgeRemoval()
	e.judgeNLB()
	e.judgeTheirs()
	e.count()
	delete(w.drifted, e.at)
}

// excused counts an allowance, and returns no objection.
func (w *world) excused(by situation) string {
	w.saw(by)
	return ""
}

// objectTo says why the write should not have done this to a request, or returns "".
func (e siteWrite) objectTo(before, after trip) string {
	unproven := lo.Filter(sortedKeys(after.Groups), func(group string, _ int) bool {
		return after.Groups[group] > before.Groups[group]+rounding && !e.looksHealthyTo(e.look, group)
	})
	reachesUnproven := before.Answered > 0 && slices.ContainsFunc(unproven, func(group string) bool { return before.Groups[group] == 0 })
	declared, _ := e.tags.at(e.at)
	switch pageFails := e.from.FixedResponse != "" && after.Failed > before.Failed+rounding; {
	case !pageFails && !reachesUnproven && after.Answered > before.Answered-rounding:
		return ""
	case e.force:
		return e.excused(routedByForce)
	case e.call.Operation == "DeleteTargetGroup":
		justDrifted := e.now().Sub(e.lastDrift) <= e.Routing.Propagation
		return lo.Ternary(e.now().Sub(e.forcedAt) < forceLasts || justDrifted || e.switchedOff[e.call.Resource], "", "requests still reached the group")
	case e.call.Targets != nil:
		return e.objectToTargets(after)
	case !isRouteWrite(e.call):
		return "no such call should cost a request"
	case e.call.Operation == "DeleteListener":
		return e.objectToClosing(after)
	case !e.drifted[e.at].IsZero():
		return e.excused(lostToRepair)
	case after.port != e.at.port: // It was redirected, and is judged on the port where it ends.
		return ""
	case e.leftRule(before, after), e.to.Redirect.Path != "":
		return e.excused(lostToRuleEdit)
	case e.to.FixedResponse == "503" && declared.Answer != maintenance:
		return "the tags declare no such page"
	case e.sawNothingServe(before), slices.Contains(e.opened, after.port), e.missedDrift(place{after.port, before.Rule}):
		return ""
	case e.switchesInOneCall() && len(e.from.Forwards()) == 0 && !e.emptied.IsZero(): // Only the table said whose page it was.
		return ""
	case e.now().Sub(e.forceCutAt) < time.Minute:
		return e.excused(routedByForce)
	case after.Failed == 1 && len(after.Groups) == 0:
		return e.objectToDeadEnd()
	case len(unproven) == 0:
		return ""
	}
	return e.objectToUnproven(before, after, unproven)
}

// missedDrift reports whether somebody changed the place after the pass had read it, so that its groups seemed idle.
func (e siteWrite) missedDrift(at place) bool {
	return slices.ContainsFunc(e.moments["DescribeListeners"], e.drifted[at].After)
}

// leftRule reports whether the request has left a rule that the tags no longer give it.
func (e siteWrite) leftRule(before, after trip) bool {
	return e.at.priority != 0 && before.Rule == e.at.priority && after.Rule != before.Rule && e.tags.placeFor(after.port, after.client) != e.at
}

// objectToDeadEnd is for a redirect to a port with no listener.
func (e siteWrite) objectToDeadEnd() string {
	if e.from.Redirect == e.to.Redirect && e.from.ARN != "" { // Only its conditions have changed.
		return e.excused(lostToRuleEdit)
	}
	return "it leads nowhere"
}

func (e siteWrite) objectToUnproven(before, after trip, unproven []string) string {
	healthyToo := lo.SomeBy(lo.Keys(after.Groups), func(group string) bool { return e.looksHealthyTo(e.look, group) })
	meetsRule := e.traffic.Send(awssim.Endpoint{Balancer: e.balancer, Port: 443}, after.Request).Rule != 0
	kept := lo.EveryBy(unproven, func(group string) bool { return weightIn(e.from, group) > 0 })
	rose := lo.SomeBy(unproven, func(group string) bool { return weightIn(e.to, group) > weightIn(e.from, group) })
	switch {
	case e.to.Redirect != awssim.Redirect{} && (healthyToo || e.from.Redirect == e.to.Redirect || meetsRule), kept && before.Rule != after.Rule:
		return e.excused(lostToRuleEdit)
	case kept && !rose && healthyToo: // Only another group's weight was lowered.
		return ""
	case e.now().Sub(e.forcedAt) < forceLasts && lo.EveryBy(unproven, e.replacesGroup):
		return e.excused(routedByForce)
	case e.switchesInOneCall() && e.from.Redirect.Port != "":
		return ""
	case lo.EveryBy(unproven, e.replacesSick):
		return ""
	}
	return unproven[0] + " has no healthy target"
}

// switchesInOneCall is true of a listener that has only a plain redirect, or a group of its own without replace=auto.
func (e siteWrite) switchesInOneCall() bool {
	f, declared := e.tags.Fronts[e.at.port]
	return declared && e.at.priority == 0 && !f.Maintenance && len(e.to.Weighted) == 0 && (f.Default.Answer == toHTTPS || f.Default.isZero() && !f.Own.Auto)
}

// replacesSick reports whether the group has taken the place of one of another shape, in which the reads showed no healthy target.
func (e siteWrite) replacesSick(group string) bool {
	return lo.SomeBy(e.from.Forwards(), func(to awssim.WeightedGroup) bool {
		return to.Group != group && to.Weight > 0 && idIn(to.Group) == idIn(group) && e.sawNoHealth(to.Group)
	})
}

func (e siteWrite) replacesGroup(group string) bool {
	return lo.SomeBy(e.from.Forwards(), func(to awssim.WeightedGroup) bool { return to.Group != group && idIn(to.Group) == idIn(group) })
}

func (e siteWrite) sawNothingServe(before trip) bool {
	return len(before.Groups) > 0 && lo.EveryBy(lo.Keys(before.Groups), e.sawNoHealth)
}

// sawNoHealth reports whether the group has no healthy target but for drained ones, now or as a read showed it.
func (e siteWrite) sawNoHealth(group string) bool {
	return slices.ContainsFunc(append(slices.Clip(e.moments[group]), e.justBefore()), func(at time.Time) bool {
		return !anyHealthy(slices.DeleteFunc(e.aws.TargetsAt(group, at), e.orderedOut))
	})
}

func (e siteWrite) objectToClosing(t trip) string {
	if rule, _ := e.tags.at(e.tags.placeFor(t.port, t.client)); t.port != e.at.port && rule.Answer == toHTTPS && e.drifted[place{t.port, t.Rule}].IsZero() &&
		e.tags.placeFor(t.port, t.client).priority == t.Rule {
		return "the tags still redirect to it"
	}
	return e.excused(lostToClosing)
}

// objectToTargets leaves a group that fails open to the histories of slips.
func (e siteWrite) objectToTargets(t trip) string {
	group := e.call.Resource
	if !e.before.healthy || e.looksHealthyTo(e.look, group) {
		return ""
	}
	gone := lo.Filter(e.aws.TargetsAt(group, e.justBefore()), func(t awssim.Target, _ int) bool {
		return t.State == awssim.Healthy && slices.Contains(e.call.Targets, t.TargetID)
	})
	at := place{lo.Ternary(t.Redirected && t.port == 80, 443, t.port), t.Rule}
	switch {
	case slices.ContainsFunc(e.moments[group], func(at time.Time) bool { return !anyHealthy(e.aws.TargetsAt(group, at)) }):
		return ""
	case !lo.EveryBy(gone, e.orderedOut):
		return "its last healthy target was neither drained nor stopped"
	case t.Redirected || !e.isEmpty(group) || e.now().Before(e.troubleEnds):
	case weightIn(e.after.places[at], group) == 0 && e.Routing.Propagation > 10*second: // It moved in time, and has not spread.
		return ""
	case e.Account.Latency > second: // A full pass can then take longer than the last target waits.
	case e.steadyFor(handover, at) && e.hasTaker(at, e.now().Add(-handover)):
		return "a healthy group could have taken its share first"
	}
	return e.excused(lostToLastDrain)
}

// orderedOut reports whether the target's instance is drained or not running, now or as a read showed it.
func (e siteWrite) orderedOut(t awssim.Target) bool {
	return slices.ContainsFunc(append(slices.Clip(e.moments["DescribeInstances"]), e.now()), func(at time.Time) bool {
		in, _ := lo.Find(e.aws.InstancesAt(at), func(in awssim.Instance) bool { return in.ID == t.Instance })
		return in.State != awssim.Running || in.Tags[api.TagDrain] != ""
	})
}

// judgeRemoval is for a listener or a rule that has gone. Where its requests go next may answer them all the same.
func (e siteWrite) judgeRemoval() {
	if e.from.ARN == "" || e.to.ARN != "" || e.at.priority == parkedPriority {
		return
	}
	if _, declared := e.tags.at(e.at); declared {
		e.violate(movesToHealth, "%s: %s is declared", describe(e.call), e.at.tag())
	}
	_, last, found := lo.FindLastIndexOf(e.sites[:e.version+1], func(v siteVersion) bool { _, declared := v.at(e.at); return declared })
	if !found || e.force || !e.drifted[e.at].IsZero() {
		return
	}
	lackedLongAgo := lo.SomeBy(e.sites[1:], func(v siteVersion) bool { _, declared := v.at(e.at); return !declared && e.now().Sub(v.since) >= grace })
	for i, before := range e.before.trips {
		if before.port != e.at.port || before.Rule != e.at.priority || before.Answered == 0 || e.sawNothingServe(before) {
			continue
		}
		heir, after := e.tags.placeFor(before.port, before.client), e.after.trips[i]
		isNew := !lo.SomeBy(e.sites[:last+1], func(v siteVersion) bool { _, declared := v.at(heir); return declared })
		switch {
		case !lackedLongAgo && !e.byOperator:
			e.violate(noSlipLoses, "%s: its tag has been gone for less than the grace", describe(e.call))
		case e.at.priority == 0 || heir.priority == 0 || !isNew || !e.emptied.IsZero() || !e.drifted[heir].IsZero():
		case after.Rule == 0 || after.Rule > heir.priority:
			e.violate(movesToHealth, "%s: %v is to go to %s, which is not in force", describe(e.call), before, heir.tag())
		default:
			e.saw(ruleMoved)
		}
	}
}

func (e siteWrite) judgeNLB() {
	declared, _ := e.tags.at(e.at)
	for _, closure := range e.traffic.Closures()[e.before.closures:] {
		if weight, named := declared.weight(idIn(closure.Group)); named && weight == 0 {
			e.saw(closedAsDeclared)
		} else if e.drifted[e.at].IsZero() {
			e.violate(keepsNLB, "%s closed the connections of %s, whose declared weight is not 0", describe(e.call), closure.Group)
		}
	}
	for _, to := range e.from.Forwards() {
		if to.Weight > 0 {
			e.hadShare = append(e.hadShare, to.Group)
		}
	}
	for _, group := range lo.Without(e.after.withdrawing, e.before.withdrawing...) {
		// A group that had a share in this pass was counted against the zones already.
		if !slices.Contains(e.hadShare, group) && e.drifted[e.at].IsZero() {
			e.violate(keepsNLB, "%s lets %s, which has no share, take zones out of DNS", describe(e.call), group)
		}
	}
}

func theirsOn(listeners []awssim.Listener) (all []addition) {
	for _, l := range listeners {
		for _, rule := range l.Rules {
			if rule.Tags[api.TagOwner] == "" && rule.FixedResponse == "403" {
				all = append(all, addition{l.ARN, fmt.Sprint("rule ", rule.Priority), "DescribeRules"})
			}
		}
		if slices.Contains(l.ExtraCertificates, theirCertificate) {
			all = append(all, addition{l.ARN, theirCertificate, "DescribeListenerCertificates"})
		}
	}
	return all
}

func (e siteWrite) judgeTheirs() {
	for _, a := range lo.Without(theirsOn(e.before.listeners), theirsOn(e.after.listeners)...) {
		unseen := slices.ContainsFunc(e.moments[a.shownBy], func(at time.Time) bool { return !at.After(e.additions[a]) })
		if e.call.Operation != "DeleteListener" || !e.force && !unseen {
			e.violate(keepTheirs, "%s destroyed somebody's %s", describe(e.call), a.what)
		}
	}
}
