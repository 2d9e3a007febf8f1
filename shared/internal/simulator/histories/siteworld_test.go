package histories

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// This file builds the world of a history of routing, and follows the calls to learn what each function could have known.

// siteRecord is what the oracle remembers in such a history.
type siteRecord struct {
	balancer string
	deleted  bool
	sites    []siteVersion
	looks    map[int]*look
	// before is how things stood just before the write that is being made.
	before snapshot
	// drifted holds when somebody changed each place that elbsync has not written since, and lastDrift when they changed any.
	drifted   map[place]time.Time
	lastDrift time.Time
	// switchedOff holds the groups that a listener left in one call, which do not linger.
	switchedOff map[string]bool
	// swept is set once the final sweeps have begun.
	swept bool
	// forcedAt is when a forced pass last made a call, and forceCutAt when one last met a fault.
	forcedAt, forceCutAt time.Time
	// troubleEnds is when the last fault, or late event, stops being a reason for delay.
	troubleEnds time.Time
	// starving holds since when each place has been giving a share to an empty group although a healthy one could take it.
	starving map[place]time.Time
}

type siteVersion struct {
	site
	since time.Time
}

// A look is what one invocation has read.
type look struct {
	*invocation
	// version is that of the tags which it read, or else noVersion.
	version int
	// moments holds those that its reads describe: by group for health, and by operation for the rest.
	moments map[string][]time.Time
	// opened holds the ports on which it has created listeners, which have no clients yet.
	opened []int32
	// hadShare holds the groups that had weight in the routes which it has written.
	hadShare []string
}

func (w *world) site() site { return w.sites[len(w.sites)-1].site }

func (w *world) siteAt(at time.Time) int {
	_, version, _ := lo.FindLastIndexOf(w.sites, func(v siteVersion) bool { return !v.since.After(at) })
	return version
}

// siteOf returns the tags that the invocation read, or else the latest.
func (w *world) siteOf(l *look) site {
	if l.version == noVersion {
		return w.site()
	}
	return w.sites[l.version].site
}

func (w *world) buildSite() {
	plan := w.Routing
	w.aws.PropagationDelay, w.aws.Certificates = plan.Propagation, slices.Concat(w.aws.Certificates, extraCertificates)
	w.aws.NLBSkipsWeightZero, w.aws.NLBRefusesMixedTargets, w.aws.NLBFailoverSkipsWeightZero = plan.SkipsWeightZero, plan.RefusesMixed, plan.FailoverSkipsWeightZero
	w.siteRecord = siteRecord{looks: map[int]*look{}, drifted: map[place]time.Time{}, starving: map[place]time.Time{}, switchedOff: map[string]bool{}}
	w.stack.OnBegin, w.stack.OnInvocation, w.aws.OnCall, w.aws.BeforeWrite = w.began, w.ended, w.siteCalled, w.siteWriting
	w.stack.Deliver = func(e awssim.Event) []time.Duration {
		delays := w.deliver(e)
		if len(delays) == 0 {
			w.unannounced()
		} else if delays[0] > second {
			w.troubleEnds = lo.Latest(w.troubleEnds, w.now().Add(delays[0]+handover))
		}
		return delays
	}

	w.aws.Quiet = true
	for _, in := range w.Instances {
		w.launch(in, awssim.Running)
	}
	w.stack.Run(30 * second)
	w.aws.Quiet = false
	kind := lo.Ternary(plan.Site.Kind == alb, api.KindApplication, api.KindNetwork)
	w.balancer = must(w.aws.CreateBalancer(awssim.Balancer{Name: "shop", Kind: kind, Tags: plan.Site.tags()})).ARN
	w.sites = []siteVersion{{plan.Site, w.now()}}
	w.slots = []*resource{{name: "shop", arn: w.balancer, kind: plan.Site.Kind}}
	w.note("create %s %s with %v", plan.Site.Kind, w.balancer, plan.Site.tags())
	w.watchEmptyGroups()
}

// unannounced is for a change that no event tells of. Only a sweep makes up for it, and there may be none.
func (w *world) unannounced() { w.troubleEnds = w.now().Add(24 * time.Hour) }

// serve makes an instance sick or well.
func (w *world) serve(id string, ports []int32) {
	if in, _ := w.aws.Instance(id); len(in.Serves) == 0 && len(ports) > 0 {
		w.unannounced()
	}
	w.try(fmt.Sprint(id, " serves ", ports), w.aws.Serve(id, ports))
}

// troubled allows for a lease that a killed function keeps, and for the retries that follow.
func (w *world) troubled() { w.troubleEnds = lo.Latest(w.troubleEnds, w.now().Add(3*time.Minute)) }

func (w *world) lookOf(c *awssim.Call) *look {
	if w.looks[c.Invocation] == nil {
		w.looks[c.Invocation] = &look{invocation: w.invocations[c.Invocation], version: noVersion, moments: map[string][]time.Time{}}
	}
	return w.looks[c.Invocation]
}

func (w *world) siteWriting(c *awssim.Call) {
	if w.lookOf(c).dryRun {
		w.violate(onlyOurs, "a dry run called %s", describe(c))
	}
	if c.IsELB() {
		w.before = w.snapshot(c)
	}
}

func (w *world) siteCalled(c *awssim.Call) {
	w.aws.Calls = w.aws.Calls[:0]
	if w.timeline != nil {
		w.note("    %s#%d %s", c.Function, c.Invocation, describe(c))
	}
	l := w.lookOf(c)
	if l.force {
		w.forcedAt = w.now()
	}
	if c.Fault != "" {
		w.troubled()
		w.forceCutAt = lo.Ternary(l.force, w.now(), w.forceCutAt)
	}
	w.countSiteCall(c)
	switch {
	case !c.Applied: // Only by asking again can a further pass learn that a refusal has ended.
	case c.Is("elb-writes") && w.settled:
		w.violate(converges, "a further pass called %s", describe(c))
	case c.Is("elb-writes"):
		w.judgeSiteWrite(l, c)
	case c.ErrorCode != "" || c.Write:
	case c.Operation == "DescribeTargetHealth":
		l.moments[c.Subjects[0]] = append(l.moments[c.Subjects[0]], c.AsOf)
	case c.Operation == "DescribeTags" && c.Function == settings.Reconcile && l.version == noVersion && slices.Contains(c.Subjects, w.balancer):
		l.version = w.siteAt(c.AsOf)
	default:
		l.moments[c.Operation] = append(l.moments[c.Operation], c.AsOf)
	}
}

// ourRules returns the default action, as a rule of priority 0, and the rules that elbsync made.
func ourRules(l awssim.Listener) []awssim.ListenerRule {
	ours := lo.Filter(l.Rules, func(rule awssim.ListenerRule, _ int) bool { return rule.Tags[api.TagOwner] != "" })
	return append([]awssim.ListenerRule{{ARN: l.ARN, Route: l.Route}}, ours...)
}

func ourPlaces(listeners []awssim.Listener) map[place]awssim.ListenerRule {
	all := map[place]awssim.ListenerRule{}
	for _, l := range listeners {
		for _, rule := range ourRules(l) {
			all[place{l.Port, rule.Priority}] = rule
		}
	}
	return all
}

func inOrder(places ...map[place]awssim.ListenerRule) []place {
	return slices.SortedFunc(slices.Values(lo.UniqKeys(places...)), func(a, b place) int {
		return cmp.Or(cmp.Compare(a.port, b.port), cmp.Compare(a.priority, b.priority))
	})
}

// weightIn returns the weight with which a rule sends requests to the group.
func weightIn(rule awssim.ListenerRule, group string) int32 {
	to, _ := lo.Find(rule.Forwards(), func(to awssim.WeightedGroup) bool { return to.Group == group && !rule.Parked() })
	return to.Weight
}

func (w *world) isEmpty(group string) bool { return !slices.ContainsFunc(w.aws.Targets(group), w.runs) }

// looksHealthyTo reports whether a target that is still registered is healthy, or was at a moment that one of the reads describes.
func (w *world) looksHealthyTo(l *look, group string) bool {
	now := w.aws.Targets(group)
	return anyHealthy(now) || slices.ContainsFunc(l.moments[group], func(at time.Time) bool {
		return slices.ContainsFunc(w.aws.TargetsAt(group, at), func(t awssim.Target) bool {
			return t.State == awssim.Healthy && (hasTarget(now, t.TargetID) || w.goneDown(t))
		})
	})
}

func (w *world) goneDown(t awssim.Target) bool {
	in, _ := w.aws.Instance(t.Instance)
	return in.State != awssim.Running
}

func isRouteWrite(c *awssim.Call) bool {
	return strings.HasSuffix(c.Operation, "Listener") || strings.HasSuffix(c.Operation, "Rule")
}
