package awssim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// ListenerRule is a rule on an ALB's listener. A request must meet all its conditions.
type ListenerRule struct {
	Priority   int32
	Conditions []Condition
	Route
	Tags map[string]string

	// The rest is filled in.
	ARN       string
	CreatedAt time.Time
	// foundAt is when the functions' calls begin to find it.
	foundAt time.Time
}

// String leaves out the priority, and whatever a change leaves alone.
func (r ListenerRule) String() string {
	if len(r.Conditions) == 0 {
		return r.Route.String()
	}
	return strings.TrimSpace(r.Route.String() + " if " + strings.Join(convert(r.Conditions, Condition.String), " and "))
}

// Rule returns the listener's rule of that priority.
func (l Listener) Rule(priority int32) (ListenerRule, bool) {
	return lo.Find(l.Rules, func(r ListenerRule) bool { return r.Priority == priority })
}

var (
	errNoRule      = &types.RuleNotFoundException{Message: new("One or more rules not found")}
	errDefaultRule = &types.OperationNotPermittedException{Message: new("The default rule cannot be changed or deleted")}
)

func ruleARN(listener, id string) string {
	return strings.Replace(listener, ":listener/", ":listener-rule/", 1) + "/" + id
}

func isRule(arn string) bool {
	return strings.HasPrefix(arn, elbPrefix+"listener-rule/") && model.ParseARN(arn).Type == model.ListenerARN
}

// CreateRule adds a rule to an ALB's listener. With no condition it takes the paths under /PRIORITY/, and with no action it responds with 403.
func (a *AWS) CreateRule(listener string, rule ListenerRule) error {
	if len(rule.Conditions) == 0 {
		rule.Conditions = []Condition{{Field: PathField, Values: []string{fmt.Sprintf("/%d/*", rule.Priority)}}}
	}
	if rule.lastAction() == "" {
		rule.FixedResponse = "403"
	}
	_, err := a.outside().createRule(listener, rule)
	return err
}

// ModifyRule replaces the conditions and the actions of the rule with the change's priority, each only if the change has any.
func (a *AWS) ModifyRule(listener string, change ListenerRule) error {
	rule, err := a.ruleAt(listener, change.Priority)
	if err == nil {
		_, err = a.outside().modifyRule(rule.ARN, change)
	}
	return err
}

// DeleteRule deletes a listener's rule of that priority.
func (a *AWS) DeleteRule(listener string, priority int32) error {
	rule, err := a.ruleAt(listener, priority)
	if err != nil {
		return err
	}
	return a.outside().deleteRule(rule.ARN)
}

// SetRulePriorities moves rules from each key to its value, all or none. Only the final order must be free of clashes.
func (a *AWS) SetRulePriorities(listener string, moves map[int32]int32) error {
	v := a.outside()
	l, err := v.listener(listener)
	if err != nil {
		return err
	}
	after := l
	var request fields
	for _, from := range slices.Sorted(maps.Keys(moves)) {
		rule, ok := l.Rule(from)
		if !ok {
			return errNoRule
		}
		rule.Priority = moves[from]
		after = after.withRule(rule)
		request.RulePriorities = append(request.RulePriorities, fields{RuleARN: rule.ARN, Priority: rule.Priority})
	}
	if err := checkPriorities(after.Rules); err != nil {
		return err
	}
	v.putListener(after)
	v.trail("SetRulePriorities", l.Balancer, request, nil)
	return nil
}

func (a *AWS) ruleAt(listener string, priority int32) (ListenerRule, error) {
	l, err := a.outside().listener(listener)
	if rule, ok := l.Rule(priority); ok {
		return rule, nil
	}
	return ListenerRule{}, cmp.Or[error](err, errNoRule)
}

// shownRules returns the rules that the caller finds, and last the default rule, which every listener has, with priority 0.
func (v view) shownRules(l Listener) []ListenerRule {
	rules := slices.DeleteFunc(slices.Clone(l.Rules), func(r ListenerRule) bool { return v.call != nil && v.at.Before(r.foundAt) })
	return append(rules, ListenerRule{ARN: ruleARN(l.ARN, "0000000000000000"), Route: l.Route})
}

func (v view) rule(arn string) (Listener, ListenerRule, error) {
	if !isRule(arn) {
		return Listener{}, ListenerRule{}, invalid("'%s' is not a valid listener rule ARN", arn)
	}
	if l, err := v.listener(strings.Replace(arn[:strings.LastIndex(arn, "/")], ":listener-rule/", ":listener/", 1)); err == nil {
		if rule, ok := lo.Find(v.shownRules(l), func(r ListenerRule) bool { return r.ARN == arn }); ok {
			return l, rule, nil
		}
	}
	return Listener{}, ListenerRule{}, errNoRule
}

// ruleToChange is rule for a write, which cannot be to the default rule.
func (v view) ruleToChange(arn string) (Listener, ListenerRule, error) {
	l, rule, err := v.rule(arn)
	if err == nil && rule.Priority == 0 {
		err = errDefaultRule
	}
	return l, rule, err
}

func (l Listener) withoutRule(arn string) Listener {
	l.Rules = slices.DeleteFunc(slices.Clone(l.Rules), func(r ListenerRule) bool { return r.ARN == arn })
	return l
}

// withRule returns the listener with a new or changed rule.
func (l Listener) withRule(rule ListenerRule) Listener {
	l = l.withoutRule(rule.ARN)
	l.Rules = append(l.Rules, rule)
	slices.SortFunc(l.Rules, func(a, b ListenerRule) int { return cmp.Compare(a.Priority, b.Priority) })
	return l
}

func checkPriorities(sorted []ListenerRule) error {
	for i, rule := range sorted {
		switch {
		case rule.Priority < 1 || rule.Priority > 50000:
			return invalid("Priority '%d' must be from 1 to 50000", rule.Priority)
		case i > 0 && sorted[i-1].Priority == rule.Priority:
			return &types.PriorityInUseException{Message: message("Priority '%d' is currently in use", rule.Priority)}
		}
	}
	return nil
}

// putRule validates and stores a new or changed rule.
func (v view) putRule(l Listener, rule ListenerRule) error {
	l = l.withRule(rule)
	b, _ := v.Balancer(l.Balancer) // A listener does not outlive its load balancer.
	if err := cmp.Or(checkConditions(rule.Conditions), checkPriorities(l.Rules), v.checkActions(b, l)); err != nil {
		return err
	}
	v.putListener(l)
	return nil
}

// createRule is not idempotent: an equal rule on the same priority is PriorityInUse too.
func (v view) createRule(listener string, rule ListenerRule) (ListenerRule, error) {
	l, err := v.listener(listener)
	_, taken := l.Rule(rule.Priority)
	switch {
	case err != nil:
		return rule, err
	case kindFor[l.Protocol] != api.KindApplication:
		return rule, &types.OperationNotPermittedException{Message: message("Rules with these conditions are not supported on %s listeners", l.Protocol)}
	case !taken && lo.SumBy(v.Listeners(l.Balancer), func(l Listener) int { return len(l.Rules) }) >= v.Quotas.Rules:
		return rule, &types.TooManyRulesException{Message: new("The maximum number of rules for this load balancer has been reached")}
	}
	rule.ARN, rule.Tags = ruleARN(listener, v.hexID()), merged(rule.Tags, nil, nil)
	rule.CreatedAt, rule.foundAt = v.at, v.at.Add(v.lag(v.ELBLag))
	rule.Authenticate, err = withSecret(rule.Authenticate, nil)
	if err := cmp.Or(err, CheckTags(rule.Tags)); err != nil {
		return rule, err
	}
	if err := v.putRule(l, rule); err != nil {
		return rule, err
	}
	v.emitCreationTags(rule.ARN, rule.Tags)
	v.trail("CreateRule", l.Balancer, fields{ListenerARN: listener, Priority: rule.Priority, Tags: tagList(rule.Tags)}, rule.response())
	return rule, nil
}

func (r ListenerRule) response() *fields { return &fields{Rules: []fields{{RuleARN: r.ARN}}} }

func (v view) modifyRule(arn string, change ListenerRule) (ListenerRule, error) {
	l, rule, err := v.ruleToChange(arn)
	if err != nil {
		return rule, err
	}
	if len(change.Conditions) > 0 {
		rule.Conditions = change.Conditions
	}
	if rule.Route, err = change.over(rule.Route); err != nil {
		return rule, err
	}
	if err := v.putRule(l, rule); err != nil {
		return rule, err
	}
	v.trail("ModifyRule", l.Balancer, fields{RuleARN: arn}, rule.response())
	return rule, nil
}

func (v view) deleteRule(arn string) error {
	l, rule, err := v.ruleToChange(arn)
	if err != nil {
		return err
	}
	v.putListener(l.withoutRule(arn))
	v.deleted = append(v.deleted, deletion{arn, rule.Tags, v.at})
	v.trail("DeleteRule", l.Balancer, fields{RuleARN: arn}, nil)
	return nil
}

func (v view) tagRule(arn string, tags map[string]string) error {
	l, rule, err := v.ruleToChange(arn)
	if err == nil {
		rule.Tags = tags
		v.putListener(l.withRule(rule))
	}
	return err
}
