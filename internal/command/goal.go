package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
)

// goal is the value of --for. With nothing set it is "ready".
type goal struct {
	gone, dns bool
	healthy   int
}

func (g goal) ready() bool { return g == goal{} }

func parseGoal(text string) (goal, error) {
	word := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	number, isCount := strings.CutPrefix(word, "healthy=")
	switch n, err := strconv.Atoi(number); {
	case word == "ready", word == "gone", word == "dns":
		return goal{gone: word == "gone", dns: word == "dns"}, nil
	case isCount && err == nil && n > 0:
		return goal{healthy: n}, nil
	default:
		return goal{}, exitUsage.errorf("--for is %q: give ready, dns, gone, or healthy=N with N at least 1", text)
	}
}

// lacks says what keeps r from the goal, or "" if nothing does.
func (g goal) lacks(r api.Resource, planned []api.Change) string {
	if g.gone {
		if r.Gone {
			return fmt.Sprintf("%s is deleted, but its clean-up goes on (%s left)", r.Name, count(len(r.Groups), "group"))
		}
		return r.Name + " still exists"
	}
	if g.dns {
		return namesLack(r)
	}
	// While a tag is wrong, nobody knows which listeners and groups are meant.
	if _, wrong := findingWith(r.Problems, api.InvalidDeclaration); wrong {
		return r.Name + " has a wrong tag"
	}
	for _, l := range r.Listeners {
		if !l.Exists {
			return fmt.Sprintf("%s has no listener on port %d", r.Name, l.Port)
		}
		if lack := g.routingLacks(r, l); lack != "" {
			return lack
		}
		if l.Outdated && g.ready() {
			return fmt.Sprintf("the listener of %s on port %d is not as its tag says", r.Name, l.Port)
		}
	}
	if g.ready() {
		if r.Readiness == api.ReadinessReady {
			return ""
		}
		if r.State != "" && r.State != "active" {
			return because(r.Name+" is "+r.State, r.ReadinessReason)
		}
		return because(r.Name+" is not ready yet", r.ReadinessReason)
	}
	groups := awaitedGroups(r, planned)
	if len(groups) == 0 {
		return r.Name + " has no group"
	}
	for _, name := range declaredGroups(r) {
		if _, found := groupNamed(r, name); !found && isRouted(r) {
			return fmt.Sprintf("%s has no group %s", r.Name, name)
		}
	}
	for _, group := range groups {
		if group.Healthy < g.healthy {
			return fmt.Sprintf("%s has %d of %d healthy, with %s wanted", groupName(r, group), group.Healthy, g.healthy, count(group.Wanted, "target"))
		}
	}
	return ""
}

// routingLacks says which of the listener's actions, rules or certificates is not in force, or "" if all are.
func (g goal) routingLacks(r api.Resource, l api.Listener) string {
	if l.Routing == nil {
		return ""
	}
	for _, route := range routesOf(l) {
		name := fmt.Sprintf("rule %d of %s on port %d", route.Priority, r.Name, l.Port)
		if isDefault(route) {
			name = fmt.Sprintf("the default action of %s on port %d", r.Name, l.Port)
		}
		switch {
		case route.Declared == nil && !isDefault(route) && !route.Parked && g.ready():
			return name + " still applies, though its tag has gone"
		case route.Declared == nil:
		case route.Actual == nil:
			return name + " does not exist"
		case route.Parked:
			return because(name+" is parked until its groups are healthy", unhealthyGroups(r, route))
		case !sameAction(*route.Declared, *route.Actual) && !onlyGaveAway(r, route):
			lack := fmt.Sprintf("%s is %s, and its tag says %s", name, actionText(r, actualOf(route)), actionText(r, *route.Declared))
			return because(lack, unhealthyGroups(r, route))
		case route.Outdated && g.ready():
			return name + " is not as its tag says"
		}
	}
	for _, certificate := range l.Routing.ExtraCertificates {
		if !certificate.Exists && g.ready() {
			return fmt.Sprintf("the listener of %s on port %d lacks the certificate %s", r.Name, l.Port, certificate.ARN)
		}
	}
	return ""
}

// unhealthyGroups says which of the groups that the tag gives a share have too few healthy targets.
func unhealthyGroups(r api.Resource, route api.Rule) string {
	var texts []string
	for _, w := range route.Declared.Forward {
		g, found := groupNamed(r, w.Group)
		switch {
		case !found || w.Weight == 0 || route.Declared.Respond != 0:
		case g.Wanted == 0:
			texts = append(texts, groupWord(r, g.Name)+" wants no instance")
		case g.Healthy < min(max(1, minHealthyOf(r, g)), g.Wanted):
			texts = append(texts, fmt.Sprintf("%s has %d of %d healthy", groupWord(r, g.Name), g.Healthy, g.Wanted))
		}
	}
	return some(texts, ", ")
}

// reservations lists what is amiss with a resource that has met its goal.
func reservations(r api.Resource) (notes []string) {
	for _, l := range r.Listeners {
		for _, route := range filter(routesOf(l), func(route api.Rule) bool { return onlyGaveAway(r, route) }) {
			for _, name := range withoutShare(route) {
				notes = appendNew(notes, fmt.Sprintf("the group %s of %s is empty, so the others have its share", groupWord(r, name), r.Name))
			}
		}
	}
	for _, p := range r.Problems {
		notes = append(notes, fmt.Sprintf("%s has the problem %s: %s", r.Name, p.Reason, p.Message))
	}
	return notes
}

// awaitedGroups leaves out the groups that are not meant to have a healthy target, and those
// that elbsync has let go of, unless a declared listener needs one.
func awaitedGroups(r api.Resource, planned []api.Change) []api.Group {
	return filter(r.Groups, func(g api.Group) bool {
		if slices.Contains(declaredGroups(r), g.Name) {
			return !isIdle(r, g)
		}
		return !g.Unmanaged && !g.Unused && !isRetired(r, g, planned)
	})
}
