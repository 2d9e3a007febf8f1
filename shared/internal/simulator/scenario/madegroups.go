package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// A scenario calls a group that elbsync made BALANCER/NAME, or BALANCER/PORT if it is a listener's own.

var (
	groupTag = regexp.MustCompile(`(?i)^elbsync:group:([^:]+)`)
	digits   = regexp.MustCompile(`^[0-9]+$`)
	// These are the two forms of a group's name in AWS. The second follows the start of the load balancer's name.
	ownGroupName   = regexp.MustCompile(`-([0-9]{1,5})-[0-9a-f]{10}$`)
	namedGroupName = regexp.MustCompile(`^-([a-z][a-z0-9-]*)-g[0-9a-f]{9}$`)
)

func groupNamesIn(n *node) (names []string) {
	for _, key := range n.keys {
		if match := groupTag.FindStringSubmatch(key.text); match != nil {
			names = append(names, strings.ToLower(match[1]))
		}
	}
	for _, item := range n.items {
		names = append(names, groupNamesIn(item)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// madeRef reads BALANCER/NAME or BALANCER/PORT. A last /NUMBER counts the groups that it has stood for, from 1.
func (r *reader) madeRef(n *node) ref {
	balancer, made, _ := strings.Cut(n.text, "/")
	f := ref{resource: r.find(n, balancer, balancerKind), made: strings.ToLower(made)}
	name, number, numbered := strings.Cut(f.made, "/")
	if digits.MatchString(name) {
		r.port(&node{line: n.line, text: name})
	} else if !slices.Contains(r.groupNames, name) {
		r.unknown(n, "named group", name, r.groupNames)
	}
	if numbered {
		r.number(1, maxResources)(&node{line: n.line, text: number})
	}
	return f
}

// groupOn is groupRef where the load balancer is known, so that BALANCER/ can be left out.
func (r *reader) groupOn(balancer ref, n *node) ref {
	name, _, _ := strings.Cut(r.text(n), "/")
	declared := r.byName[n.text] != nil && r.byName[n.text].kind == groupKind
	if !declared && (digits.MatchString(name) || slices.Contains(r.groupNames, strings.ToLower(name)) && !r.startsWithBalancer(n.text)) {
		return r.madeRef(&node{line: n.line, text: balancer.name + "/" + n.text})
	}
	return r.groupRef(n)
}

// startsWithBalancer tells BALANCER/NAME from NAME/NUMBER when a load balancer and a named group have one name.
func (r *reader) startsWithBalancer(text string) bool {
	name, _, hasSlash := strings.Cut(text, "/")
	return hasSlash && r.byName[name] != nil && r.byName[name].kind == balancerKind
}

// madeAs returns the NAME or PORT in the name of a group that a load balancer owns, if it has either form.
func madeAs(group, balancer string) string {
	if match := ownGroupName.FindStringSubmatch(group); match != nil {
		return match[1]
	}
	rest, ok := strings.CutPrefix(group, strings.TrimRight(balancer[:min(len(balancer), 8)], "-"))
	if match := namedGroupName.FindStringSubmatch(rest); ok && match != nil {
		return match[1]
	}
	return ""
}

// noteGroups lets each BALANCER/NAME stand for the newest such group that exists, or else for the last that did.
func (w *world) noteGroups() {
	for _, g := range w.aws.Groups() {
		balancer := model.ParseARN(g.Tags[api.TagOwner]).Name
		made := madeAs(g.Name, balancer)
		if balancer == "" || made == "" {
			continue
		}
		name := balancer + "/" + made
		if w.ids[name] = g.ARN; !slices.Contains(w.made[name], g.ARN) {
			w.made[name] = append(w.made[name], g.ARN)
			w.ids[fmt.Sprintf("%s/%d", name, len(w.made[name]))] = g.ARN
		}
	}
}
