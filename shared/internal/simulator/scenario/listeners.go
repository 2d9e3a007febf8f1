package scenario

import (
	"fmt"
	"slices"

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
	route := func(n *node) []ref { return []ref{r.routeRef(n)} }
	return map[string]func(*node) action{
		"forward":         keyedBy(r, route, r.weights, (*run).forward),
		"route":           keyedBy(r, route, r.readRouting, (*run).reroute),
		"delete-listener": each(func(n *node) []ref { return list(r, n, r.listenerRef) }, (*run).removeListener),
		"respond": keyed(r, route, r.status, func(x *run, f ref, status string) error {
			return x.reroute(f, routing{Route: awssim.Route{FixedResponse: status}})
		}),
		"authenticate": keyed(r, route, r.authentication, (*run).authenticate),
		"add-rule":     keyedBy(r, listener, r.rules, (*run).addRules),
		"move-rule": keyed(r, listener, r.moves, onListener(func(x *run, arn string, moves map[int32]int32) error {
			return x.aws.SetRulePriorities(arn, moves)
		})),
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

func (x *run) authenticate(f ref, kind string) error {
	l, err := x.listener(f)
	switch {
	case err != nil:
		return err
	case f.priority != 0:
		return x.aws.AuthenticateRule(l.ARN, f.priority, kind)
	}
	return x.aws.Authenticate(l.ARN, kind)
}

func (r *reader) authentication(n *node) string {
	kinds := map[string]string{"oidc": awssim.OIDC, "cognito": awssim.Cognito}
	return kinds[oneOf(r, "authentication", "oidc", "cognito", "none")(n)]
}

func (r *reader) priority(n *node) int32 { return int32(r.number(1, 50000)(n)) }

func (r *reader) priorities(n *node) []int32 { return list(r, n, r.priority) }

func (r *reader) moves(n *node) map[int32]int32 {
	moves := map[int32]int32{}
	r.pairs(n, func(from, to *node) { moves[r.priority(from)] = r.priority(to) })
	return moves
}

type addedRule struct {
	ref
	routing
}

// rules reads a list of priorities, or a mapping of priorities to groups or to routes.
func (r *reader) rules(listener ref, n *node) (rules []addedRule) {
	at := func(n *node) ref {
		return ref{resource: listener.resource, port: listener.port, priority: r.priority(n)}
	}
	if n.shape != mapping {
		return list(r, n, func(n *node) addedRule { return addedRule{ref: at(n)} })
	}
	r.pairs(n, func(key, value *node) {
		if f := at(key); value.shape == mapping {
			rules = append(rules, addedRule{f, r.readRouting(f, value)})
		} else {
			rules = append(rules, addedRule{f, routing{groups: r.weights(f, value)}})
		}
	})
	return rules
}

func (x *run) addRules(f ref, rules []addedRule) error {
	return eachOnListener(func(x *run, listener string, added addedRule) error {
		rule, err := x.ruleOf(added.ref, added.routing)
		if err != nil {
			return err
		}
		return x.aws.CreateRule(listener, rule)
	})(x, f, rules)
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
	f, wanted := r.routeRef(key), list(r, value, oneOf(r, "action", awssim.OIDC, awssim.Cognito, "forward", "redirect", "fixed-response"))
	return check{key.line, fmt.Sprintf("%s has the actions %v", f, wanted), func(x *run) string {
		rule, err := x.rule(f)
		if err != nil {
			return "it does not exist"
		}
		found := rule.ActionTypes()
		if rule.AuthenticationAltered() {
			found[0] += " (with other settings)"
		}
		if !slices.Equal(found, wanted) {
			return fmt.Sprintf("found %v", found)
		}
		return ""
	}}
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
