package cloud

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Rules reads the rules of an ALB's listener, apart from its default, in order of priority.
// Each is Foreign, because the listing has no tags.
func (c *Cloud) Rules(ctx context.Context, listenerARN string) (rules []model.LiveRule, err error) {
	err = pages(func(marker *string) (*string, error) {
		out, err := call.SDK(ctx, c.elb, "DescribeRules", listenerARN, c.clients.ELB.DescribeRules,
			&elb.DescribeRulesInput{ListenerArn: &listenerARN, PageSize: aws.Int32(elbPage), Marker: marker})
		if err != nil {
			return nil, err
		}
		for _, rule := range out.Rules {
			if !aws.ToBool(rule.IsDefault) {
				rules = append(rules, toRule(rule))
			}
		}
		return out.NextMarker, nil
	})
	slices.SortFunc(rules, func(a, b model.LiveRule) int { return cmp.Compare(a.Priority, b.Priority) })
	return rules, err
}

func toRule(r types.Rule) model.LiveRule {
	priority, _ := strconv.ParseInt(aws.ToString(r.Priority), 10, 32) // Only the default rule has no number.
	rule := model.LiveRule{
		ARN: aws.ToString(r.RuleArn), Priority: int32(priority), Route: toRoute(r.Actions), Prelude: preludeTypes(r.Actions), Foreign: true,
	}
	rule.Route.Conditions = toConditions(r.Conditions)
	return rule
}

// CreateRule makes a rule, and returns its ARN. ELB answers a repeat with PriorityInUse.
func (c *Cloud) CreateRule(ctx context.Context, listenerARN string, priority int32, route model.Route, copied map[string]string) (string, error) {
	out, err := call.SDK(ctx, c.elb, "CreateRule", listenerARN, c.clients.ELB.CreateRule, &elb.CreateRuleInput{
		ListenerArn: &listenerARN, Priority: &priority, Tags: creationTags(model.ParseARN(listenerARN).Balancer, copied),
		Conditions: conditions(route.Conditions), Actions: actions(nil, route),
	})
	if err != nil {
		return "", c.written(ctx, listenerARN, err)
	}
	return aws.ToString(lo.FirstOrEmpty(out.Rules).RuleArn), nil
}

// ModifyRule gives the rule its route, conditions and action in one call. Like ModifyListener, it keeps a prelude.
func (c *Cloud) ModifyRule(ctx context.Context, have model.LiveRule, route model.Route) error {
	var kept []types.Action
	if len(have.Prelude) > 0 {
		out, err := call.SDK(ctx, c.elb, "DescribeRules", have.ARN, c.clients.ELB.DescribeRules, &elb.DescribeRulesInput{RuleArns: []string{have.ARN}})
		if err == nil {
			kept, err = keptPrelude(have.ARN, have.Prelude, lo.FirstOrEmpty(out.Rules).Actions)
		}
		if err != nil {
			return err
		}
	}
	_, err := call.SDK(ctx, c.elb, "ModifyRule", have.ARN, c.clients.ELB.ModifyRule,
		&elb.ModifyRuleInput{RuleArn: &have.ARN, Conditions: conditions(route.Conditions), Actions: actions(kept, route)})
	return c.written(ctx, have.ARN, err)
}

// DeleteRule deletes a rule, unless it is gone already.
func (c *Cloud) DeleteRule(ctx context.Context, arn string) error {
	_, err := call.SDK(ctx, c.elb, "DeleteRule", arn, c.clients.ELB.DeleteRule, &elb.DeleteRuleInput{RuleArn: &arn})
	return unlessGone(c.written(ctx, arn, err))
}
