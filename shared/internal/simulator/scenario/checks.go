package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// check is one expectation.
type check struct {
	line  int
	claim string
	// differs says what was found instead, or nothing when the claim holds.
	differs func(*run) string
}

func (c count) differs(n int) string {
	if n < c.least || n > c.most {
		return fmt.Sprintf("found %d", n)
	}
	return ""
}

// window is the name of the mark from which an expectation counts.
type window string

func (w window) mark(x *run) *mark { return x.marks[string(w)] }

// String is what a claim ends with.
func (w window) String() string {
	if w == "" {
		return ""
	}
	return " since " + string(w)
}

func (r *reader) readChecks(n *node) (checks []check) {
	var when window
	for i, key := range n.keys {
		if mark := n.items[i]; key.text == "since" {
			if when = window(r.text(mark)); !slices.Contains(r.marks, mark.text) {
				r.unknown(mark, "mark", mark.text, r.marks)
			}
		}
	}
	perKey := func(read func(key, value *node) check) func(*node) {
		return func(n *node) { r.pairs(n, func(key, value *node) { checks = append(checks, read(key, value)) }) }
	}
	counted := func(n *node, what string, measure func(*run) int) check {
		wanted := r.count(n)
		return check{n.line, what + ": " + wanted.String(), func(x *run) string { return wanted.differs(measure(x)) }}
	}
	r.object(n, "expectation", fields{
		"since":              func(*node) {},
		"listeners":          perKey(r.listenersCheck),
		"targets":            perKey(r.targetsCheck),
		"config":             perKey(r.configCheck),
		"actions":            perKey(r.actionsCheck),
		"rules":              perKey(r.rulesCheck),
		"routes":             perKey(r.routeCheck),
		"extra-certificates": perKey(r.certificatesCheck),
		"exists":             perKey(r.existsCheck),
		"lifecycle":          perKey(r.lifecycleCheck),
		"web-acl":            perKey(r.webACLCheck),
		"protection":         perKey(r.protectionCheck),
		"hooks":              func(n *node) { checks = append(checks, r.hookChecks(n)...) },
		"records":            func(n *node) { checks = append(checks, r.recordChecks(n)...) },
		"record-gaps":        func(n *node) { checks = append(checks, r.gapChecks(n)...) },
		"undrained":          func(n *node) { checks = append(checks, counted(n, "instances let go with a target", (*run).undrained)) },
		"groups": perKey(func(key, value *node) check {
			b := r.find(key, r.text(key), balancerKind)
			return counted(value, "groups made for "+b.name, func(x *run) int {
				return lo.CountBy(x.aws.Groups(), func(g awssim.Group) bool { return x.readable(g.Tags[api.TagOwner]) == b.name })
			})
		}),
		"problems": func(n *node) {
			wanted := r.findings(n)
			checks = append(checks, check{n.line, "standing problems: " + cmp.Or(n.String(), "[]"), func(x *run) string {
				standing, err := x.problems()
				if err != nil {
					return "the status replay failed: " + err.Error()
				}
				return wanted.differs(x, standing)
			}})
		},
		"published": perKey(func(key, value *node) check {
			name := oneOf(r, "event", api.EventReady, api.EventNotReady, api.EventDNSNameReady, api.EventProblem)(key)
			return counted(value, name+" events"+when.String(), func(x *run) int {
				return lo.CountBy(x.stack.Published[when.mark(x).published:], func(e awssim.Event) bool { return e.Type == name })
			})
		}),
		"calls": perKey(func(key, value *node) check {
			selector := oneOf(r, "call", awssim.Selectors...)(key)
			return counted(value, selector+" calls"+when.String(), func(x *run) int {
				return lo.CountBy(x.calls[when.mark(x).calls:], func(c *awssim.Call) bool { return c.Is(selector) })
			})
		}),
		"lowest-healthy": perKey(func(key, value *node) check {
			f := r.groupRef(key)
			if !slices.Contains(r.watched, f) {
				r.watched = append(r.watched, f)
			}
			return counted(value, fmt.Sprintf("fewest healthy targets of %s%s", f, when), func(x *run) int { return when.mark(x).lowest[f] })
		}),
		"longest-outage":  perKey(func(key, value *node) check { return r.outageCheck(r.plainRequest(key), outage, value, when) }),
		"longest-failure": perKey(func(key, value *node) check { return r.outageCheck(r.plainRequest(key), failure, value, when) }),
		"requests": func(n *node) {
			checks = append(checks, slices.Concat(list(r, n, func(n *node) []check { return r.requestChecks(n, when) })...)...)
		},
		"never-reached":           func(n *node) { checks = append(checks, r.reachedChecks(n, false, when)...) },
		"never-reached-unhealthy": func(n *node) { checks = append(checks, r.reachedChecks(n, true, when)...) },
		"closed-connections":      perKey(func(key, value *node) check { return r.closuresCheck(key, value, when) }),
		"withdrawn-zones":         perKey(func(key, value *node) check { return r.withdrawalsCheck(key, value, when) }),
		"dead-letters": func(n *node) {
			checks = append(checks, counted(n, "dead letters", func(x *run) int { return x.aws.DeadLetters.Len() }))
		},
		"cached-misses": func(n *node) {
			checks = append(checks, counted(n, "misses cached by the resolver", func(x *run) int { return x.aws.CachedMisses() }))
		},
	})
	return checks
}

func (r *reader) listenersCheck(key, value *node) check {
	b, wanted := r.find(key, r.text(key), balancerKind), slices.Sorted(slices.Values(r.ports(value)))
	return check{key.line, fmt.Sprintf("%s listens on %v", b.name, wanted), func(x *run) string {
		var ports []int32
		for _, l := range x.aws.Listeners(x.ids[b.name]) {
			ports = append(ports, l.Port)
		}
		if slices.Equal(ports, wanted) {
			return ""
		}
		return fmt.Sprintf("found %v", ports)
	}}
}

func (r *reader) existsCheck(key, value *node) check {
	refs, wanted := r.refs(key, groupKind, balancerKind), r.boolean(value)
	return check{key.line, fmt.Sprintf("%s exists: %t", key.text, wanted), func(x *run) string {
		arn := x.ids[refs[0].String()]
		_, isGroup := x.aws.Group(arn)
		if _, isBalancer := x.aws.Balancer(arn); (isGroup || isBalancer) != wanted {
			return fmt.Sprintf("found %t", !wanted)
		}
		return ""
	}}
}

// registered is any state but draining.
const registered = "registered"

// targetsCheck reads a list of targets, or a mapping to their states. Draining targets count only if named.
func (r *reader) targetsCheck(key, value *node) check {
	f, wanted := r.groupRef(key), map[targetRef]string{}
	var order []targetRef
	want := func(targets []targetRef, state string) {
		for _, t := range targets {
			wanted[t], order = state, append(order, t)
		}
	}
	if value.shape == mapping {
		state := oneOf(r, "state", registered, awssim.Initial, awssim.Healthy, awssim.Unhealthy, awssim.Unused, awssim.Draining)
		r.pairs(value, func(key, value *node) { want(r.target(key), state(value)) })
	} else {
		want(r.targets(value), registered)
	}
	return check{key.line, fmt.Sprintf("%s has the targets %s", f, value), func(x *run) string {
		arn, err := x.id(f)
		if _, ok := x.aws.Group(arn); err != nil || !ok && f.balancer.Kind != api.KindClassic {
			return "the group does not exist"
		}
		states := map[awssim.TargetID]string{}
		for _, t := range order {
			id, err := x.targetID(arn, t)
			if err != nil {
				return err.Error()
			}
			states[id] = wanted[t]
		}
		left := maps.Clone(states)
		for _, t := range x.aws.Targets(arn) {
			switch state := states[t.TargetID]; {
			case state == t.State, state == registered && t.State != awssim.Draining:
				delete(left, t.TargetID)
			case t.State != awssim.Draining:
				left[t.TargetID] = t.State
			}
		}
		if len(left) == 0 {
			return ""
		}
		return "found " + x.describeTargets(arn)
	}}
}
