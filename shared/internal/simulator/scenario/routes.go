package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

const headerPrefix = "header."

// conditionFields gives AWS's field for each word of a route but the headers.
var conditionFields = map[string]string{"host": awssim.HostField, "path": awssim.PathField, "method": awssim.MethodField, "source-ip": awssim.SourceField}

// routing is what a scenario says of a listener's action, or of a rule. Its groups have no ARNs until it is played.
type routing struct {
	awssim.Route
	groups     []weighted
	conditions []awssim.Condition
}

type weighted struct {
	group  ref
	weight int32
}

// weights reads one group, or a mapping of groups to their weights.
func (r *reader) weights(on ref, n *node) (groups []weighted) {
	if len(n.keys) == 0 {
		return []weighted{{group: r.groupOn(on, n)}}
	}
	r.pairs(n, func(key, value *node) {
		groups = append(groups, weighted{r.groupOn(on, key), int32(r.number(0, 999)(value))})
	})
	return groups
}

func (r *reader) status(n *node) string { return strconv.Itoa(r.number(200, 599)(n)) }

// routingFields reads the words of the listener and rule tags, with the values of conditions as AWS spells them.
func (r *reader) routingFields(f ref, n *node, to *routing) fields {
	known := fields{
		"forward": func(n *node) { to.groups = r.weights(f, n) }, "sticky": into(&to.Sticky, r.boolean),
		"respond": into(&to.FixedResponse, r.status), "respond-body": into(&to.ResponseBody, r.text), "respond-type": into(&to.ResponseType, r.text),
		"redirect-to":   func(n *node) { to.Redirect.Protocol, to.Redirect.Port = "HTTPS", strconv.Itoa(int(r.port(n))) },
		"redirect-host": into(&to.Redirect.Host, r.text), "redirect-path": into(&to.Redirect.Path, r.text),
	}
	if f.priority == 0 {
		return known
	}
	for word, field := range conditionFields {
		known[word] = func(n *node) {
			to.conditions = append(to.conditions, awssim.Condition{Field: field, Values: r.texts(n)})
		}
	}
	known.withPrefix(n, headerPrefix, func(name string, n *node) {
		to.conditions = append(to.conditions, awssim.Condition{Field: awssim.HeaderField, Header: name, Values: r.texts(n)})
	})
	return known
}

// readRouting reads a stranger's change.
func (r *reader) readRouting(f ref, n *node) (to routing) {
	r.object(n, "route key", r.routingFields(f, n, &to))
	forwards, responds, redirects := to.groups != nil, to.FixedResponse != "", to.Redirect != awssim.Redirect{}
	switch {
	case lo.Count([]bool{forwards, responds, redirects}, true) > 1:
		r.fail(n, "a route has one action; keep only one of forward, respond and the redirect")
	case to.Sticky && !forwards, to.ResponseBody+to.ResponseType != "" && !responds:
		r.fail(n, "sticky needs forward beside it, and respond-body and respond-type need respond")
	case redirects:
		to.Redirect.Status = "HTTP_301"
	}
	return to
}

// ruleOf is what ELB would be sent for the listener or rule f.
func (w *world) ruleOf(f ref, to routing) (awssim.ListenerRule, error) {
	rule := awssim.ListenerRule{Priority: f.priority, Conditions: to.conditions, Route: to.Route}
	for _, g := range to.groups {
		arn, err := w.id(g.group)
		if err != nil {
			return rule, err
		}
		rule.Weighted = append(rule.Weighted, awssim.WeightedGroup{Group: arn, Weight: g.weight})
	}
	if len(rule.Weighted) == 1 {
		rule.Group, rule.Weighted = rule.Weighted[0].Group, nil
	}
	if rule.Sticky && f.balancer.Kind == api.KindApplication {
		rule.StickySeconds = int32(time.Hour.Seconds())
	}
	return rule, nil
}

// reroute changes a listener's default actions, or a rule.
func (w *world) reroute(f ref, to routing) error {
	l, missing := w.listener(f)
	rule, err := w.ruleOf(f, to)
	if err := cmp.Or(missing, err); err != nil {
		return err
	}
	defer w.noteListeners(l.Balancer)
	if f.priority == 0 {
		return w.aws.ModifyListener(l.ARN, rule.Route)
	}
	return w.aws.ModifyRule(l.ARN, rule)
}

// wordsOf spells a rule so that two that mean the same have the same words.
func wordsOf(rule awssim.ListenerRule) map[string]string {
	sorted := func(values []string) string { return strings.Join(slices.Sorted(slices.Values(values)), " ") }
	words := map[string]string{
		"forward": sorted(lo.Map(rule.Forwards(), func(to awssim.WeightedGroup, _ int) string { return fmt.Sprint(to.Group, "=", to.Weight) })),
		"sticky":  strconv.FormatBool(rule.Sticky),
		"respond": rule.FixedResponse, "respond-body": rule.ResponseBody, "respond-type": rule.ResponseType,
		"redirect-to": rule.Redirect.Port, "redirect-host": rule.Redirect.Host, "redirect-path": rule.Redirect.Path,
	}
	if rule.FixedResponse != "" {
		words["respond-type"] = cmp.Or(rule.ResponseType, "text/plain")
	}
	for _, c := range rule.Conditions {
		word, _ := lo.FindKey(conditionFields, c.Field)
		words[cmp.Or(word, headerPrefix+strings.ToLower(c.Header))] = sorted(c.Values)
	}
	return words
}

// routeCheck reads absent, or the words that a listener's action or a rule must have. It compares no others.
func (r *reader) routeCheck(key, value *node) check {
	f, claim := r.routeRef(key), fmt.Sprintf("%s is %s", key.text, value)
	if value.shape == scalar && !value.empty() {
		oneOf(r, "route", "absent")(value)
		return check{key.line, claim, func(x *run) string {
			if rule, err := x.rule(f); err == nil {
				return "found " + rule.String()
			}
			return ""
		}}
	}
	var to routing
	var parked *bool
	known := r.routingFields(f, value, &to)
	if f.priority != 0 {
		known["parked"] = func(n *node) { parked = new(r.boolean(n)) }
	}
	r.object(value, "route key", known)
	return check{key.line, claim, func(x *run) string {
		rule, missing := x.rule(f)
		wanted, err := x.ruleOf(f, to)
		if err := cmp.Or(missing, err); err != nil {
			return err.Error()
		}
		found, expected := wordsOf(rule), wordsOf(wanted)
		expected["respond-type"] = to.ResponseType
		maps.DeleteFunc(expected, func(word, _ string) bool {
			return !slices.ContainsFunc(value.keys, func(key *node) bool { return strings.EqualFold(key.text, word) })
		})
		if parked != nil && *parked != rule.Parked() || slices.ContainsFunc(lo.Keys(expected), func(word string) bool { return found[word] != expected[word] }) {
			return "found " + rule.String()
		}
		return ""
	}}
}
