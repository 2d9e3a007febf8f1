package histories

import (
	"slices"
	"time"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file draws the histories of routing: one ALB or NLB with several groups, whose tags keep moving its traffic.

// A routingPlan is what such a history has in place of Resources.
type routingPlan struct {
	Site site
	// Propagation is how long requests still reach a group that has lost its share.
	Propagation time.Duration
	// These are what AWS does not say of an NLB.
	SkipsWeightZero, RefusesMixed, FailoverSkipsWeightZero bool
	// Recovers makes every instance healthy after the last step, so that few holds have a cause.
	Recovers bool
}

// siteRoles are the instances' roles, and also the names of the groups that first select them.
var siteRoles = []string{"web", "canary", "api"}

var extraCertificates = []string{certificates + "shop", certificates + "blog"}

// A chooser returns a number from 0 to n-1.
type chooser func(n int) int

func choose[T any](c chooser, variants ...T) T { return variants[c(len(variants))] }

func (c chooser) oneIn(n int) bool { return c(n) == n-1 }

func (c chooser) roles(role string) []string {
	return choose(c, []string{role}, []string{role}, []string{role}, []string{role}, []string{role}, []string{role, "spare"}, []string{"api", "web"})
}

func (c chooser) group(role string) siteGroup {
	return siteGroup{
		Roles: c.roles(role), Port: 80 + liveShift, PortTag: c.oneIn(4), IP: c.oneIn(8), Auto: c.oneIn(2), Sticky: c.oneIn(8), NeedsTwo: c.oneIn(8),
	}
}

func (c chooser) forward() siteAction {
	a, b := choose(c, "web", "web", "api", "canary"), choose(c, "canary", "canary", "api", "web")
	return siteAction{Forward: lo.UniqBy(choose(c,
		[]weighted{{a, 1}}, []weighted{{a, 1}}, []weighted{{a, 90}, {b, 10}}, []weighted{{a, 90}, {b, 10}}, []weighted{{a, 50}, {b, 50}},
		[]weighted{{a, 100}, {b, 0}}, []weighted{{a, 1}, {b, 999}}, []weighted{{"web", 60}, {"api", 30}, {"canary", 10}},
	), func(to weighted) string { return to.Group })}
}

func (c chooser) rule() siteRule {
	rule := siteRule{c(len(conditions)), c.forward()}
	if c.oneIn(4) {
		rule.siteAction = siteAction{Answer: choose(c, forbidden, maintenance, toHost, toHTTPS, toPath)}
	}
	return rule
}

func (c chooser) priority() int32 { return choose[int32](c, 10, 20, 30) }

func (c chooser) front(k kind, port int32) front {
	f := front{Default: c.forward(), Own: choose(c, c.group("web"), c.group("web"), siteGroup{}), Rules: map[int32]siteRule{}}
	if c.oneIn(4) {
		f.Default = siteAction{}
	}
	if k == alb && port == 80 && c.oneIn(6) {
		f.Default = siteAction{Answer: toHTTPS}
	}
	for range lo.Ternary(k == alb, c(3), 0) {
		f.Rules[c.priority()] = c.rule()
	}
	if port == 443 {
		f.Extras = extraCertificates[:c(2)]
	}
	f.Tuned = (k == alb || port == 80) && c.oneIn(4)
	return f
}

var sites = rapid.Custom(func(t *rapid.T) site {
	c := chooser(func(n int) int { return below(t, n) })
	s := site{
		Kind: choose(c, alb, alb, nlb), Roles: choose(c, []string{"web"}, []string{"spare", "web"}, nil), OwnTags: c.oneIn(3),
		Groups: map[string]siteGroup{}, Fronts: map[int32]front{},
	}
	for _, name := range siteRoles {
		s.Groups[name] = c.group(name)
	}
	for _, port := range choose(c, []int32{80}, []int32{443}, listenerPorts) {
		if s.Fronts[port] = c.front(s.Kind, port); !s.valid() {
			s.Fronts[port] = front{Default: siteAction{Forward: []weighted{{"web", 1}}}}
		}
	}
	return s
})

var routingSteps = rapid.Custom(func(t *rapid.T) step {
	s := step{
		After:  oneOf(t, 45*second, 0, 700*ms, 5*second, 12*second, 30*second, 45*second, 70*second),
		Action: oneOf(t, routingNames...), Resource: below(t, 4), Instance: below(t, 8), Choice: below(t, choices),
	}
	switch below(t, 16) {
	case 12, 13:
		s.Fault = drawFault(t, s.Action)
	case 14:
		s.Fault = awssim.Rule{Fault: oneOf(t, faults...), Count: oneOf(t, 1, 2), Calls: oneOf(t,
			"ModifyListener", "ModifyListener", "ModifyRule", "CreateRule", "DescribeRules", "DescribeTargetHealth", "ModifyTargetGroupAttributes", "elb-writes")}
	case 15:
		s.Fault = awssim.Rule{Fault: awssim.Stale, Calls: oneOf(t, "all", "elb-reads", "DescribeListeners", "DescribeRules"), For: oneOf(t, 10*second, 90*second)}
	}
	return s
})

var routingHistories = rapid.Custom(func(t *rapid.T) history {
	h := history{
		Routing: &routingPlan{
			Site: sites.Draw(t, ""), Propagation: oneOf(t, 0, 0, 8*second, 45*second), Recovers: oneOf(t, true, true, false),
			SkipsWeightZero: oneOf(t, false, false, true), RefusesMixed: oneOf(t, false, true), FailoverSkipsWeightZero: oneOf(t, false, true),
		},
		Account: account{
			Latency: oneOf(t, 20*ms, 100*ms, 400*ms, 1500*ms), EC2Lag: oneOf(t, 0, 0, 0, 3*second), ELBLag: oneOf(t, 0, 0, 0, 3*second),
			Staleness: oneOf(t, 5*second, 5*second, 25*second), TagEventsOnCreate: oneOf(t, false, true), Sweeps: oneOf(t, true, true, false),
		},
		WarmUp: oneOf(t, 70*second, 70*second, 3*time.Minute, 5*second), Noise: oneOf(t, 0, 0, 0, 10),
		Rebuild: oneOf(t, false, false, false, true), Seed: rapid.Uint64().Draw(t, ""),
	}
	for _, role := range siteRoles {
		h.Instances = append(h.Instances, slices.Repeat([]instancePlan{{role, ordinary}}, oneOf(t, 1, 1, 2))...)
	}
	if last := len(h.Instances) - 1; oneOf(t, false, false, true) {
		h.Instances[last-below(t, 2)] = oneOf(t, instancePlan{"canary", sick}, instancePlan{"api", sick}, instancePlan{"spare", ordinary})
	}
	if oneOf(t, false, false, true) {
		h.Delivery = rapid.SliceOfN(fates, 1, 8).Draw(t, "")
	}
	for range 2 {
		h.Steps = append(h.Steps, rapid.SliceOfN(routingSteps, 0, 6).Draw(t, "")...)
	}
	return h
})
