package cloud

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// toConditions gives a condition that no tag could declare values that no tag could, so that it never compares equal.
func toConditions(all []types.RuleCondition) (conditions []model.Condition) {
	for _, c := range all {
		condition := model.Condition{Field: aws.ToString(c.Field), Values: c.Values}
		switch {
		case c.HostHeaderConfig != nil:
			condition.Values = withRegexes(c.HostHeaderConfig.Values, c.HostHeaderConfig.RegexValues)
		case c.PathPatternConfig != nil:
			condition.Values = withRegexes(c.PathPatternConfig.Values, c.PathPatternConfig.RegexValues)
		case c.HttpHeaderConfig != nil:
			condition.Header = strings.ToLower(aws.ToString(c.HttpHeaderConfig.HttpHeaderName))
			condition.Values = withRegexes(c.HttpHeaderConfig.Values, c.HttpHeaderConfig.RegexValues)
		case c.HttpRequestMethodConfig != nil:
			condition.Values = c.HttpRequestMethodConfig.Values
		case c.SourceIpConfig != nil:
			condition.Values = c.SourceIpConfig.Values
		}
		condition.Values = slices.Clone(condition.Values)
		conditions = append(conditions, condition)
	}
	model.SortConditions(conditions)
	return conditions
}

func withRegexes(values, regexes []string) []string {
	return slices.Concat(values, lo.Map(regexes, func(regex string, _ int) string { return "regex(" + regex + ")" }))
}

func conditions(all []model.Condition) []types.RuleCondition {
	return lo.Map(all, func(c model.Condition, _ int) types.RuleCondition {
		condition := types.RuleCondition{Field: &c.Field}
		switch c.Field {
		case model.HostHeader:
			condition.HostHeaderConfig = &types.HostHeaderConditionConfig{Values: c.Values}
		case model.PathPattern:
			condition.PathPatternConfig = &types.PathPatternConditionConfig{Values: c.Values}
		case model.HTTPHeader:
			condition.HttpHeaderConfig = &types.HttpHeaderConditionConfig{HttpHeaderName: &c.Header, Values: c.Values}
		case model.HTTPRequestMethod:
			condition.HttpRequestMethodConfig = &types.HttpRequestMethodConditionConfig{Values: c.Values}
		case model.SourceIP:
			condition.SourceIpConfig = &types.SourceIpConditionConfig{Values: c.Values}
		}
		return condition
	})
}
