package command

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/shared/api"
)

const (
	noteOutdated = "edit not in force"
	noteKept     = "kept, though its tag has gone"
	// widestLabel keeps one rule with many conditions from pushing every action off the screen.
	widestLabel = 34
)

// twig is a rule, a default action or a certificate, below its listener.
type twig struct {
	label, action string
	note          screen.Span
	// now is the action that ELB has, if that is another.
	now string
}

func routeTwigs(r api.Resource, l api.Listener) (list []twig) {
	for _, route := range routesOf(l) {
		t := twig{label: strings.TrimSpace(fmt.Sprintf("%d %s", route.Priority, route.Conditions)), note: routeNote(r, route)}
		switch {
		case isDefault(route):
			t.label = "default"
		case route.Parked && route.Declared == nil:
			t.label = fmt.Sprintf("%d parked", route.Priority)
		}
		t.action = actionText(r, lo.FromPtr(cmp.Or(route.Declared, route.Actual)))
		if route.Declared != nil && route.Actual != nil && !route.Parked && !sameAction(*route.Declared, *route.Actual) {
			t.now = actionText(r, actualOf(route))
		}
		list = append(list, t)
	}
	for _, certificate := range l.Routing.ExtraCertificates {
		t := twig{label: "certificate " + path.Base(certificate.ARN)}
		if !certificate.Exists {
			t.note = screen.Bad.Of("missing")
		}
		list = append(list, t)
	}
	return list
}

// reservedPriority is that of the rule which holds the groups of an action that responds or redirects.
const reservedPriority = 50000

func routeNote(r api.Resource, route api.Rule) screen.Span {
	switch {
	case onlyGaveAway(r, route):
		names := lo.Map(withoutShare(route), func(name string, _ int) string { return groupWord(r, name) })
		return screen.Warn.Of(strings.Join(names, ", ") + lo.Ternary(len(names) == 1, " is empty", " are empty"))
	case isDefault(route): // The listener's own line has the note.
		return screen.Span{}
	case route.Priority == reservedPriority && route.Parked:
		return screen.Dim.Of("keeps them health-checked")
	case route.Declared == nil:
		return screen.Warn.Of(noteKept)
	case route.Actual == nil:
		return screen.Bad.Of("rule missing")
	case route.Parked:
		return screen.Warn.Of("parked")
	case route.Outdated:
		return screen.Warn.Of(noteOutdated)
	default:
		return screen.Span{}
	}
}

func addRoutes(table *screen.Table, stem string, routes []twig) {
	for i, t := range routes {
		fork, below := twigs(i == len(routes)-1)
		label, long := stem+fork+t.label, len(t.label) > widestLabel
		if long && (t.action != "" || t.note != screen.Span{}) {
			table.Row(screen.Plain.Of(label))
			label = stem + below
		}
		if t.action == "" {
			table.Row(screen.Plain.Of(label), t.note)
			continue
		}
		table.Row(screen.Plain.Of(label), screen.Plain.Of("→ "+t.action), t.note)
		if t.now != "" {
			table.Row(screen.Plain.Of(stem+below+"now"), screen.Warn.Of("→ "+t.now))
		}
	}
}

func actionText(r api.Resource, a api.Action) string {
	switch {
	case a.Respond != 0:
		return fmt.Sprintf("respond %d", a.Respond)
	case isRedirect(a):
		return "redirect to " + redirectText(a)
	case len(a.Forward) == 0:
		return "an action that no tag can declare"
	case len(a.Forward) == 1 && totalWeight(a) > 0:
		return groupWord(r, a.Forward[0].Group)
	}
	shares := lo.Map(a.Forward, func(w api.Weight, _ int) string {
		return groupWord(r, w.Group) + " " + percent(w.Weight, totalWeight(a))
	})
	return strings.Join(shares, ", ")
}

func redirectText(a api.Action) string {
	switch {
	case a.RedirectTo == 0:
		return a.RedirectHost + a.RedirectPath
	case a.RedirectHost == "":
		return strings.TrimSpace(fmt.Sprintf("%d %s", a.RedirectTo, a.RedirectPath))
	default:
		return fmt.Sprintf("%s:%d%s", a.RedirectHost, a.RedirectTo, a.RedirectPath)
	}
}

// percent never rounds a share to 0%, which would say that the group gets no request.
func percent(weight, total int32) string {
	share := 100 * float64(weight) / float64(max(total, 1))
	if weight > 0 && share < 0.1 {
		return "<0.1%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", share), ".0") + "%"
}

// groupWord is the name in the tags, unless the group has none, or shares it with its replacement.
func groupWord(r api.Resource, name string) string {
	g, _ := groupNamed(r, name)
	if g.ID == "" || lo.CountBy(r.Groups, func(other api.Group) bool { return other.ID == g.ID }) > 1 {
		return name
	}
	return g.ID
}
