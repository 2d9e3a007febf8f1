package scenario

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// The steps and expectations in this file are about what a stranger adds to a listener.

// onListener makes a step's action of something that needs the listener's ARN.
func onListener[T any](act func(x *run, arn string, value T) error) func(*run, ref, T) error {
	return func(x *run, f ref, value T) error {
		l, err := x.listener(f)
		if err != nil {
			return err
		}
		defer x.noteListeners(l.Balancer)
		return act(x, l.ARN, value)
	}
}

// eachOnListener is onListener for one call for each item of a list.
func eachOnListener[T any](act func(x *run, arn string, item T) error) func(*run, ref, []T) error {
	return onListener(func(x *run, arn string, items []T) error {
		for _, item := range items {
			if err := act(x, arn, item); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *reader) listenerVerbs() map[string]func(*node) action {
	listener := func(n *node) []ref { return []ref{r.listenerRef(n)} }
	return map[string]func(*node) action{
		"forward":         keyed(r, listener, r.weights, (*run).forward),
		"delete-listener": each(func(n *node) []ref { return list(r, n, r.listenerRef) }, (*run).removeListener),
		"respond": keyed(r, listener, r.number(200, 599), onListener(func(x *run, arn string, status int) error {
			return x.aws.ModifyListener(arn, awssim.Route{FixedResponse: strconv.Itoa(status)})
		})),
		"authenticate": keyed(r, listener, r.authentication, onListener(func(x *run, arn, kind string) error {
			return x.aws.Authenticate(arn, kind)
		})),
		"add-rule": keyed(r, listener, r.rules, eachOnListener((*run).addRule)),
		"delete-rule": keyed(r, listener, r.priorities, eachOnListener(func(x *run, arn string, priority int32) error {
			return x.aws.DeleteRule(arn, priority)
		})),
		"add-certificate": keyed(r, listener, r.texts, eachOnListener(func(x *run, arn, certificate string) error {
			return x.aws.AddCertificate(arn, certificate)
		})),
		"remove-certificate": keyed(r, listener, r.texts, eachOnListener(func(x *run, arn, certificate string) error {
			return x.aws.RemoveCertificate(arn, certificate)
		})),
	}
}

func (x *run) removeListener(f ref) error {
	l, err := x.listener(f)
	if err != nil {
		return err
	}
	return x.aws.DeleteListener(l.ARN)
}

type weighted struct {
	group  ref
	weight int32
}

// weights reads one group, or a mapping of groups to their weights.
func (r *reader) weights(n *node) (groups []weighted) {
	if len(n.keys) == 0 {
		return []weighted{{group: r.groupRef(n)}}
	}
	r.pairs(n, func(key, value *node) {
		groups = append(groups, weighted{r.groupRef(key), int32(r.number(0, 999)(value))})
	})
	return groups
}

func (r *reader) authentication(n *node) string {
	kinds := map[string]string{"oidc": awssim.OIDC, "cognito": awssim.Cognito}
	return kinds[oneOf(r, "authentication", "oidc", "cognito", "none")(n)]
}

// rule forwards to its group, or gives a fixed response if it has none.
type rule struct {
	priority int32
	group    ref
}

func (r *reader) priority(n *node) int32 { return int32(r.number(1, 50000)(n)) }

func (r *reader) priorities(n *node) []int32 { return list(r, n, r.priority) }

// rules reads a list of priorities, or a mapping of priorities to groups.
func (r *reader) rules(n *node) (rules []rule) {
	if n.shape != mapping {
		return list(r, n, func(n *node) rule { return rule{priority: r.priority(n)} })
	}
	r.pairs(n, func(key, value *node) { rules = append(rules, rule{r.priority(key), r.groupRef(value)}) })
	return rules
}

func (x *run) addRule(listener string, added rule) error {
	create := func(group string) error {
		return x.aws.CreateRule(listener, awssim.ListenerRule{Priority: added.priority, Route: awssim.Route{Group: group}})
	}
	if added.group.resource == nil {
		return create("")
	}
	return x.with(added.group, create)
}

// listenerHas makes a check that a listener exists, and that a list of something on it is as wanted.
func listenerHas[T comparable](r *reader, key *node, what string, wanted []T, listOf func(awssim.Listener) []T) check {
	f := r.listenerRef(key)
	return check{key.line, fmt.Sprintf("%s has the %s %v", f, what, wanted), func(x *run) string {
		l, err := x.listener(f)
		if err != nil {
			return "it does not exist"
		}
		if found := listOf(l); !slices.Equal(found, wanted) {
			return fmt.Sprintf("found %v", found)
		}
		return ""
	}}
}

func (r *reader) actionsCheck(key, value *node) check {
	wanted := list(r, value, oneOf(r, "action", awssim.OIDC, awssim.Cognito, "forward", "redirect", "fixed-response"))
	return listenerHas(r, key, "actions", wanted, func(l awssim.Listener) []string {
		found := l.ActionTypes()
		if l.AuthenticationAltered() {
			found[0] += " (with other settings)"
		}
		return found
	})
}

func (r *reader) rulesCheck(key, value *node) check {
	return listenerHas(r, key, "rules", slices.Sorted(slices.Values(r.priorities(value))), func(l awssim.Listener) (found []int32) {
		for _, rule := range l.Rules {
			found = append(found, rule.Priority)
		}
		return found
	})
}

func (r *reader) certificatesCheck(key, value *node) check {
	return listenerHas(r, key, "extra certificates", slices.Sorted(slices.Values(r.texts(value))), func(l awssim.Listener) []string {
		return slices.Sorted(slices.Values(l.ExtraCertificates))
	})
}
