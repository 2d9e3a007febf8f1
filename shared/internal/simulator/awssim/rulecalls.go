package awssim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func (r ListenerRule) sdk() types.Rule {
	priority, conditions := strconv.Itoa(int(r.Priority)), convert(r.Conditions, Condition.sdk)
	if r.Priority == 0 {
		priority = "default"
	}
	slices.Reverse(conditions) // AWS promises no order.
	return types.Rule{RuleArn: &r.ARN, Priority: &priority, IsDefault: new(r.Priority == 0), Actions: r.sdkActions(), Conditions: conditions}
}

// ruleOf reads the fields that CreateRule and ModifyRule share.
func ruleOf(conditions []types.RuleCondition, actions []types.Action) (rule ListenerRule, err error) {
	rule.Conditions, err = readConditions(conditions)
	err = cmp.Or(err, rule.readActions(actions))
	return rule, err
}

func (c elbClient) DescribeRules(ctx context.Context, in *elb.DescribeRulesInput, _ ...func(*elb.Options)) (*elb.DescribeRulesOutput, error) {
	return do(ctx, c.client, read(ELB, "DescribeRules"), func(v view) (_ *elb.DescribeRulesOutput, err error) {
		var all []ListenerRule
		switch {
		case (in.ListenerArn == nil) == (len(in.RuleArns) == 0):
			err = invalid("You must specify either listener rule ARNs or a listener ARN")
		case in.ListenerArn == nil:
			all, err = lookUp(in.RuleArns, func(arn string) (ListenerRule, error) {
				_, rule, err := v.rule(arn)
				return rule, err
			})
		default:
			var l Listener
			l, err = v.listener(*in.ListenerArn)
			all = v.shownRules(l)
		}
		all, next, badPage := elbPage(v, all, in.Marker, in.PageSize)
		return &elb.DescribeRulesOutput{Rules: convert(all, ListenerRule.sdk), NextMarker: next}, cmp.Or(err, badPage)
	})
}

func (c elbClient) CreateRule(ctx context.Context, in *elb.CreateRuleInput, _ ...func(*elb.Options)) (*elb.CreateRuleOutput, error) {
	rule, err := ruleOf(in.Conditions, in.Actions)
	rule.Priority, rule.Tags = aws.ToInt32(in.Priority), tagMap(in.Tags)
	call := write(ELB, "CreateRule", aws.ToString(in.ListenerArn), fmt.Sprintf("%d %s", rule.Priority, rule))
	call.RequestTags = rule.Tags
	return do(ctx, c.client, call, func(v view) (*elb.CreateRuleOutput, error) {
		if err := cmp.Or(err, checkTagKeys(in.Tags)); err != nil {
			return nil, err
		}
		created, err := v.createRule(call.Resource, rule)
		return &elb.CreateRuleOutput{Rules: []types.Rule{created.sdk()}}, err
	})
}

func (c elbClient) ModifyRule(ctx context.Context, in *elb.ModifyRuleInput, _ ...func(*elb.Options)) (*elb.ModifyRuleOutput, error) {
	change, err := ruleOf(in.Conditions, in.Actions)
	arn := aws.ToString(in.RuleArn)
	return do(ctx, c.client, write(ELB, "ModifyRule", arn, change.String()), func(v view) (*elb.ModifyRuleOutput, error) {
		if err != nil {
			return nil, err
		}
		rule, err := v.modifyRule(arn, change)
		return &elb.ModifyRuleOutput{Rules: []types.Rule{rule.sdk()}}, err
	})
}

func (c elbClient) DeleteRule(ctx context.Context, in *elb.DeleteRuleInput, _ ...func(*elb.Options)) (*elb.DeleteRuleOutput, error) {
	arn := aws.ToString(in.RuleArn)
	return do(ctx, c.client, write(ELB, "DeleteRule", arn, ""), func(v view) (*elb.DeleteRuleOutput, error) {
		return &elb.DeleteRuleOutput{}, v.deleteRule(arn)
	})
}
