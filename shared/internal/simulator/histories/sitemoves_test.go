package histories

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// routingMoves holds what happens in a history of routing.
var routingMoves = []action{
	{"wait", 3, func(m move) { m.stack.Run(pick(m, time.Minute, time.Minute, 2*time.Minute, 11*time.Minute)) }},

	{"edit the weights", 8, editSite(onAction(editWeights))},
	{"forward elsewhere", 5, editSite(onAction(func(c chooser, a *siteAction) { *a = c.forward() }))},
	{"redirect", 3, editSite(onAction(func(c chooser, a *siteAction) { *a = siteAction{Answer: choose(c, toHTTPS, toHTTPS, toHost)} }))},
	{"use the listener's own group", 3, editSite(onFront(func(_ chooser, _ int32, f *front) { f.Default = siteAction{} }))},
	{"maintenance", 4, move.maintain},
	{"add or replace a rule", 5, editSite(onFront(func(c chooser, _ int32, f *front) { f.Rules[c.priority()] = c.rule() }))},
	{"edit, move or remove a rule", 7, editSite(onFront(editRule))},
	{"edit the certificates", 3, editSite(onFront(func(c chooser, port int32, f *front) {
		if port == 443 {
			f.Extras = choose(c, nil, extraCertificates, extraCertificates[:1], extraCertificates[1:])
		}
	}))},
	{"edit a listener attribute", 2, editSite(onFront(func(_ chooser, _ int32, f *front) { f.Tuned = !f.Tuned }))},
	{"add or remove a listener", 3, editSite(func(c chooser, s *site) {
		if port := choose(c, listenerPorts...); lo.HasKey(s.Fronts, port) {
			delete(s.Fronts, port)
		} else {
			s.Fronts[port] = c.front(s.Kind, port)
		}
	})},
	{"add or remove a group", 4, editSite(addOrRemoveGroup)},
	{"edit the target type", 5, editSite(onGroup(func(c chooser, g *siteGroup) { g.IP, g.Auto = !g.IP, g.Auto || c.oneIn(2) }))},
	{"edit stickiness", 2, editSite(onGroup(func(_ chooser, g *siteGroup) { g.Sticky = !g.Sticky }))},
	{"edit a group", 4, editSite(onGroup(editGroup))},
	{"move settings between tags", 1, editSite(func(_ chooser, s *site) { s.OwnTags = !s.OwnTags })},
	{"undo the last edit", 4, func(m move) { m.declareSite(m.sites[max(len(m.sites)-2, 0)].site) }},
	{"delete the load balancer", 1, move.deleteSite},

	{"launch", 3, func(m move) {
		m.launch(instancePlan{pick(m, siteRoles...), choose(m.chooser(), ordinary, ordinary, ordinary, sick)}, "")
	}},
	{"stop", 2, move.stop},
	{"start", 2, move.start},
	{"terminate", 1, move.terminate},
	{"drain or undrain", 3, move.drain},
	{"drain or undrain a role", 4, move.drainRole},
	{"drain all, and undrain a role", 1, move.drainAll},
	{"retag", 1, func(m move) { m.giveRole(m.m, pick(m, "web", "canary", "api", "spare")) }},
	{"list an instance's ports", 2, func(m move) {
		value := pick(m, sortedKeys(portValues)...)
		m.try(m.m.id+" lists the ports "+value, m.aws.Tag(m.m.id, map[string]string{portsTag: value}))
	}},
	{"fall sick or recover", 2, func(m move) { m.serve(m.m.id, pick(m, []int32{}, servedPorts)) }},

	{"add to a listener", 3, onLive(move.addTheirs)},
	{"tamper with a listener", 5, onLive(move.driftSite)},
	{"replay", 1, func(m move) { m.replay(api.Request{DryRun: m.choice >= choices/2}) }},
	{"force an edit through", 3, move.forceRoute},
	{"empty the table", 1, func(m move) { m.emptyTable(); m.unannounced(); m.saw(routesForgotten) }},
}

var routingNames = weightedNames(routingMoves)

// chooser gives a step as many choices as it needs.
func (m move) chooser() chooser {
	return rand.New(rand.NewPCG(uint64(m.choice), uint64(slices.Index(m.machines, m.m)))).IntN
}

type siteEdit func(chooser, *site)

// editSite tries a few variants, because many would be invalid or change nothing.
func editSite(change siteEdit) func(move) {
	return func(m move) {
		c := m.chooser()
		for range 4 {
			s := m.site().clone()
			if change(c, &s); s.valid() && m.declareSite(s) {
				return
			}
		}
	}
}

func (w *world) declareSite(s site) bool {
	set, removed := tagChanges(w.site().tags(), s.tags())
	if len(set)+len(removed) == 0 || !w.try(fmt.Sprint("tag: set ", set, ", remove ", removed), w.aws.Tag(w.balancer, set, removed...)) {
		return false
	}
	w.sites = append(w.sites, siteVersion{s, w.now()})
	if slices.ContainsFunc(removed, isSettingTag) {
		w.troubleEnds = lo.Latest(w.troubleEnds, w.now().Add(longestGrace+handover))
	}
	return true
}

// longestGrace is that of a tag which goes before the event of its coming has been handled.
const longestGrace = grace + time.Minute

// isSettingTag is true of a tag whose loss keeps all the earlier tags in force for the grace, so that no route changes.
func isSettingTag(key string) bool {
	return strings.Count(key, ":") > lo.Ternary(strings.HasPrefix(key, "elbsync:rule:"), 3, 2)
}

func onFront(change func(chooser, int32, *front)) siteEdit {
	return func(c chooser, s *site) {
		if len(s.Fronts) > 0 {
			port := choose(c, sortedKeys(s.Fronts)...)
			f := s.Fronts[port]
			change(c, port, &f)
			s.Fronts[port] = f
		}
	}
}

func onAction(change func(chooser, *siteAction)) siteEdit {
	return onFront(func(c chooser, _ int32, f *front) {
		if priority := choose(c, append(sortedKeys(f.Rules), 0)...); priority == 0 {
			change(c, &f.Default)
		} else {
			rule := f.Rules[priority]
			change(c, &rule.siteAction)
			f.Rules[priority] = rule
		}
	})
}

func onGroup(change func(chooser, *siteGroup)) siteEdit {
	return func(c chooser, s *site) {
		id := choose(c, sortedKeys(s.allGroups())...)
		if g, named := s.Groups[id]; named {
			change(c, &g)
			s.Groups[id] = g
		}
		for port, f := range s.Fronts {
			if id == ownID(port) {
				change(c, &f.Own)
				s.Fronts[port] = f
			}
		}
	}
}

func editWeights(c chooser, a *siteAction) {
	if len(a.Forward) == 0 {
		return
	}
	to := weighted{choose(c, "canary", "canary", "web", "api"), choose[int32](c, 0, 0, 10, 50, 500)}
	to.Group = choose(c, to.Group, choose(c, a.Forward...).Group)
	a.Forward = append(lo.Reject(a.Forward, func(other weighted, _ int) bool { return other.Group == to.Group }), to)
}

func editRule(c chooser, _ int32, f *front) {
	if len(f.Rules) == 0 {
		return
	}
	priority := choose(c, sortedKeys(f.Rules)...)
	rule := f.Rules[priority]
	switch delete(f.Rules, priority); c(4) {
	case 0:
		rule.When = c(len(conditions))
		f.Rules[priority] = rule
	case 1, 2:
		rule.siteAction = choose(c, rule.siteAction, c.forward())
		f.Rules[c.priority()] = rule
	}
}

func editGroup(c chooser, g *siteGroup) {
	switch c(6) {
	case 0:
		g.Roles = c.roles(choose(c, siteRoles...))
	case 1:
		g.Roles = choose(c, []string{"nobody"}, nil)
	case 2:
		g.Port = choose[int32](c, 80+liveShift, 443+liveShift, 80+deadShift)
	case 3:
		g.PortTag = !g.PortTag
	case 4:
		g.Auto = !g.Auto
	default:
		g.NeedsTwo = !g.NeedsTwo
	}
}

// addOrRemoveGroup has the actions follow. A new group may select nobody, or have a port on which nobody answers.
func addOrRemoveGroup(c chooser, s *site) {
	name := choose(c, "canary", "api", "next", "next")
	if !lo.HasKey(s.Groups, name) {
		g := c.group(lo.Ternary(name == "next", choose(c, "web", "web", "nobody"), name))
		g.Port = choose(c, g.Port, g.Port, 80+deadShift)
		s.Groups[name] = g
		onAction(func(c chooser, a *siteAction) {
			*a = siteAction{Forward: append(slices.Clone(choose(c, a.Forward, nil)), weighted{name, 10})}
		})(c, s)
		return
	}
	delete(s.Groups, name)
	without := func(a siteAction) siteAction {
		if _, named := a.weight(name); named {
			a.Forward = lo.CoalesceSliceOrEmpty(lo.Reject(a.Forward, func(to weighted, _ int) bool { return to.Group == name }), []weighted{{"web", 1}})
		}
		return a
	}
	for port, f := range s.Fronts {
		f.Default = without(f.Default)
		for priority, rule := range f.Rules {
			f.Rules[priority] = siteRule{rule.When, without(rule.siteAction)}
		}
		s.Fronts[port] = f
	}
}

// maintain switches a page on or off, and half the time back again.
func (m move) maintain() {
	toggle := editSite(onFront(func(_ chooser, _ int32, f *front) { f.Maintenance = !f.Maintenance }))
	if toggle(m); m.choice%2 == 0 {
		m.stack.Run(choose(m.chooser(), 3*second, 40*second))
		if m.choice%4 == 0 { // The deployment has gone wrong.
			for _, machine := range m.machines[:len(m.machines)-1] {
				m.serve(machine.id, []int32{})
			}
		}
		toggle(m)
	}
}

// forceRoute makes an edit that is likely to wait, and then overrules the wait.
func (m move) forceRoute() {
	editSite(pick(m, addOrRemoveGroup, onGroup(func(_ chooser, g *siteGroup) { g.IP = !g.IP }), onAction(editWeights)))(m)
	m.stack.Run(time.Duration(m.choice/4%4) * 3 * second)
	m.choice = 0
	m.replay(api.Request{Force: true})
}

func (m move) deleteSite() {
	if m.choice%2 == 0 && !m.deleted {
		m.deleted = m.try("delete the load balancer", m.aws.DeleteBalancer(m.balancer))
	}
}

// drainRole empties a group, or fills it again.
func (m move) drainRole() {
	first, _ := m.aws.Instance(m.m.id)
	for _, m.m = range m.machines {
		if in, _ := m.aws.Instance(m.m.id); in.Tags["role"] == first.Tags["role"] && in.Tags[api.TagDrain] == first.Tags[api.TagDrain] {
			m.drain()
		}
	}
}

// drainAll empties every group, and then fills some again.
func (m move) drainAll() {
	for _, machine := range m.machines {
		m.try("drain "+machine.id, m.aws.Tag(machine.id, map[string]string{api.TagDrain: "true"}))
	}
	m.stack.Run(pick(m, 5*second, 40*second))
	m.drainRole()
}

func onLive(do func(move, chooser, awssim.Listener)) func(move) {
	return func(m move) {
		if listeners, c := m.aws.Listeners(m.balancer), m.chooser(); len(listeners) > 0 {
			do(m, c, choose(c, listeners...))
		}
	}
}

// addTheirs adds a stranger's certificate, or a rule that takes no watched request and may be on a priority that the tags want.
func (m move) addTheirs(c chooser, l awssim.Listener) {
	priority := choose[int32](c, 5, 5, 20, 30, parkedPriority)
	switch {
	case c.oneIn(2) && m.try("somebody adds a certificate", m.aws.AddCertificate(l.ARN, theirCertificate)):
		m.additions[addition{l.ARN, theirCertificate, "DescribeListenerCertificates"}] = m.now()
	case m.try(fmt.Sprint("somebody adds rule ", priority, " to port ", l.Port), m.aws.CreateRule(l.ARN, awssim.ListenerRule{Priority: priority})):
		m.additions[addition{l.ARN, fmt.Sprint("rule ", priority), "DescribeRules"}] = m.now()
	}
	m.stack.Run(choose(c, 0, 10*second))
	editSite(func(c chooser, s *site) { // An edit that endangers it often follows.
		f, declared := s.Fronts[l.Port]
		switch how := c(4); {
		case !declared:
		case how == 0:
			delete(s.Fronts, l.Port)
		case how == 1 && priority != parkedPriority:
			f.Rules[priority] = c.rule()
		default:
			f.Extras = nil
			s.Fronts[l.Port] = f
		}
	})(m)
}

// driftSite changes something of ours by hand.
func (m move) driftSite(c chooser, l awssim.Listener) {
	rule := choose(c, ourRules(l)...)
	at := place{l.Port, rule.Priority}
	drift := func(what string, err error, places ...place) {
		if m.try(fmt.Sprint("tamper with ", at, ": ", what), err) {
			m.meddled++
			for _, p := range places {
				m.drifted[p], m.lastDrift = m.now(), m.now()
			}
		}
	}
	reroute := func(to awssim.Route) error {
		if at.priority == 0 {
			return m.aws.ModifyListener(l.ARN, to)
		}
		return m.aws.ModifyRule(l.ARN, awssim.ListenerRule{Priority: at.priority, Route: to})
	}
	switch to := c.priority() + 1; c(8) {
	case 0, 1:
		rule.Weighted = lo.Map(rule.Weighted, func(to awssim.WeightedGroup, i int) awssim.WeightedGroup {
			return awssim.WeightedGroup{Group: to.Group, Weight: int32(i * 7)}
		})
		if len(rule.Weighted) > 0 {
			drift("other weights", reroute(rule.Route), at)
		}
	case 2:
		drift("a fixed response", reroute(awssim.Route{FixedResponse: "418"}), at)
	case 3:
		drift("delete the rule", m.aws.DeleteRule(l.ARN, at.priority), at)
	case 4:
		drift(fmt.Sprint("move the rule to ", to), m.aws.SetRulePriorities(l.ARN, map[int32]int32{at.priority: to}), at, place{l.Port, to})
	case 5:
		other := []awssim.Condition{{Field: awssim.PathField, Values: []string{"/other"}}}
		drift("another condition", m.aws.ModifyRule(l.ARN, awssim.ListenerRule{Priority: at.priority, Conditions: other}), at)
	case 6:
		drift("remove a certificate", m.aws.RemoveCertificate(l.ARN, extraCertificates[0]))
	default:
		if tuning := tunings[m.site().Kind]; m.site().Fronts[l.Port].Tuned && l.Attributes[tuning[0]] == tuning[1] {
			drift("another attribute", m.aws.SetListenerAttributes(l.ARN, map[string]string{tuning[0]: lo.Ternary(m.site().Kind == alb, "true", "350")}))
		}
	}
}
