package command

import (
	"fmt"
	"slices"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/shared/api"
)

// shownTargets keeps a group with a thousand failing targets from hiding its neighbours.
const shownTargets = 10

// branch is a listener with its own group, or either alone.
type branch struct {
	label string
	group *api.Group
	note  screen.Span
	// routes hang below a listener that has Routing.
	routes []twig
	// retired is true for a group that only waits to be deleted.
	retired bool
}

func (c *cli) showTree(r api.Resource, report api.Report, allTargets bool) {
	list, shown := listenerBranches(r)
	listeners := len(list)
	for i, g := range r.Groups {
		if !shown[g.Name] {
			list = append(list, groupBranch(r, &r.Groups[i], report.Changes))
		}
	}
	var table screen.Table
	for i, b := range list {
		// Rules and groups have other columns, so lining them up together would only widen both.
		if i == listeners && isRouted(r) {
			c.screen.Table(table)
			table = screen.Table{}
		}
		fork, stem := twigs(i == len(list)-1)
		if b.group == nil {
			table.Row(screen.Plain.Of(fork+b.label), b.note)
			addRoutes(&table, stem, b.routes)
			continue
		}
		// Its health would only look like a fault, unless something still sends it requests.
		if b.retired && !allTargets && !b.group.Partial && !slices.ContainsFunc(b.group.Targets, mayServe) {
			table.Row(screen.Plain.Of(fork+b.label), b.note)
			continue
		}
		table.Row(screen.Plain.Of(fork+b.label), groupScore(r, *b.group), b.note)
		if b.group.Members != nil {
			table.Row(screen.Dim.Of(stem + membersText(*b.group.Members)))
		}
		addTargets(&table, stem, *b.group, report.Names, allTargets)
	}
	c.screen.Table(table)
}

// listenerBranches also returns the names of the groups that are shown on their listener's line.
func listenerBranches(r api.Resource) (list []branch, shown map[string]bool) {
	shown = map[string]bool{}
	for _, l := range slices.Concat(r.Listeners, r.KeptListeners) {
		b := branch{label: fmt.Sprintf("%s %d", l.Protocol, l.Port), note: listenerNote(r, l)}
		g, found := groupNamed(r, l.Group)
		switch {
		case l.Routing != nil && !isPlain(*l.Routing):
			b.routes = routeTwigs(r, l)
		case l.RedirectTo != 0:
			b.label += fmt.Sprintf(" → redirect to %d", l.RedirectTo)
		case found && g.ID != "":
			b.label += " → " + groupWord(r, g.Name)
		case found:
			b.label += " → " + g.Name
			b.group, shown[g.Name] = &g, true
		}
		list = append(list, b)
	}
	return list, shown
}

func listenerNote(r api.Resource, l api.Listener) screen.Span {
	switch {
	case !l.Exists:
		return screen.Bad.Of("listener missing")
	case l.Outdated:
		return screen.Warn.Of(noteOutdated)
	case slices.Contains(r.KeptListeners, l):
		return screen.Warn.Of(noteKept)
	default:
		return screen.Span{}
	}
}

func groupBranch(r api.Resource, g *api.Group, planned []api.Change) branch {
	b := branch{label: g.Name, group: g}
	if g.ID != "" {
		b.label = because("group "+g.ID, g.Name)
	}
	switch {
	case r.Gone:
		b.group, b.note = nil, screen.Warn.Of("to be deleted")
	case g.Name == r.Name:
		b.label = "targets"
	case isRetired(r, *g, planned):
		b.note, b.retired = screen.Warn.Of("to be deleted"), true
	case g.Unmanaged && g.ID == "", isForwardedTo(r, *g):
	case g.Unused:
		b.note = screen.Warn.Of("nothing forwards to it")
	case g.ID == "":
		b.note = screen.Warn.Of("no listener declared")
	}
	return b
}

func membersText(m api.Members) string {
	text := fmt.Sprintf("%s  min-healthy %d", matches(m.Selector, m.MatchAny), m.MinHealthy)
	if m.PortsTag != "" {
		text += "  ports from the tag " + m.PortsTag
	}
	return text
}

// groupScore raises no alarm over a group that is not meant to have a healthy target.
func groupScore(r api.Resource, g api.Group) screen.Span {
	switch {
	case g.Partial || g.Unmanaged:
	case g.Unused:
		return screen.Dim.Of(fmt.Sprintf("%d wanted", g.Wanted))
	case isIdle(r, g):
		return screen.Warn.Of("empty")
	}
	return score(g, minHealthyOf(r, g))
}

func addTargets(table *screen.Table, stem string, g api.Group, names map[string]string, all bool) {
	targets, more := g.Targets, 0
	if !all {
		targets = filter(targets, func(t api.Target) bool { return needsALook(g, t) })
		more = max(0, len(targets)-shownTargets)
		targets = targets[:len(targets)-more]
	}
	for i, t := range targets {
		fork, _ := twigs(i == len(targets)-1 && more == 0)
		label := address(t)
		if instanceOf(t) != t.ID {
			label += " " + t.Instance
		}
		table.Row(screen.Plain.Of(stem+fork+because(label, names[instanceOf(t)])), health(g, t), screen.Dim.Of(targetNote(t)))
	}
	if more > 0 {
		table.Row(screen.Dim.Of(fmt.Sprintf("%s└─ and %d more: pass --targets", stem, more)))
	}
}

// needsALook leaves out the targets of which the group's own line says all.
func needsALook(g api.Group, t api.Target) bool {
	if g.Unused && t.Wanted && isUnused(t) {
		return false
	}
	return !g.Partial && (!isHealthy(t) || !t.Wanted && !g.Unmanaged)
}

func twigs(last bool) (fork, stem string) {
	if last {
		return "└─ ", "   "
	}
	return "├─ ", "│  "
}

func score(g api.Group, minHealthy int) screen.Span {
	text := fmt.Sprintf("%d/%d healthy", g.Healthy, g.Wanted)
	switch {
	case g.Partial:
		return screen.Bad.Of("health unknown")
	case g.Unmanaged:
		return screen.Warn.Of(fmt.Sprintf("%d healthy, not managed", len(filter(g.Targets, isHealthy))))
	case g.Healthy == 0 || g.Healthy < minHealthy:
		return screen.Bad.Of(text)
	case g.Healthy < g.Wanted:
		return screen.Warn.Of(text)
	default:
		return screen.Good.Of(text)
	}
}

func targetNote(t api.Target) string {
	switch {
	case t.Wanted || isDraining(t):
		return t.HealthReason
	case t.DrainHeld:
		return because("drain held", t.HealthReason)
	case t.Ours:
		return because("no longer wanted", t.HealthReason)
	default:
		return because("not ours", t.HealthReason)
	}
}
