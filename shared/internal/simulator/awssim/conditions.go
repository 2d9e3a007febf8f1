package awssim

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// The fields that a condition can test. Query strings and regular expressions are not modelled.
const (
	HostField   = "host-header"
	PathField   = "path-pattern"
	MethodField = "http-request-method"
	SourceField = "source-ip"
	HeaderField = "http-header"
)

// Condition is met by a request whose field matches any of the values.
type Condition struct {
	Field string
	// Header is the header's name in a HeaderField.
	Header string
	Values []string
}

func (c Condition) String() string {
	return strings.TrimSpace(c.Field+" "+c.Header) + " is " + strings.Join(c.Values, " or ")
}

var (
	validValue = map[string]func(string) bool{
		HostField:   regexp.MustCompile(`^[A-Za-z0-9.*?-]*\.[A-Za-z]+$`).MatchString,
		PathField:   regexp.MustCompile(`^[A-Za-z0-9_.$/~"'@:+&*?-]+$`).MatchString,
		MethodField: regexp.MustCompile(`^[A-Z_-]{1,40}$`).MatchString,
		HeaderField: regexp.MustCompile(`^[ -~]+$`).MatchString,
		SourceField: func(value string) bool {
			_, err := netip.ParsePrefix(value)
			return err == nil && value != "255.255.255.255/32"
		},
	}
	headerName = regexp.MustCompile("^[A-Za-z0-9!#$%&'+.^_`|~-]{1,40}$")
)

func (c Condition) check() error {
	valid := validValue[c.Field]
	switch {
	case valid == nil:
		return invalid("Condition field '%s' is not valid", c.Field)
	case len(c.Values) == 0:
		return invalid("A condition value must be specified for '%s'", c.Field)
	case c.Field == HeaderField && (!headerName.MatchString(c.Header) || strings.EqualFold(c.Header, "host")):
		return invalid("The HTTP header name '%s' is not valid in a condition", c.Header)
	}
	for _, value := range c.Values {
		if len(value) > 128 || !valid(value) {
			return invalid("The condition value '%s' is not valid for '%s'", value, c.Field)
		}
	}
	return nil
}

// checkConditions lets one condition have all five values, because the documented limit of three is not enforced.
func checkConditions(conditions []Condition) error {
	var values []string
	for i, c := range conditions {
		if err := c.check(); err != nil {
			return err
		}
		if c.Field != HeaderField && slices.ContainsFunc(conditions[:i], func(earlier Condition) bool { return earlier.Field == c.Field }) {
			return invalid("A rule can only have one '%s' condition", c.Field)
		}
		values = append(values, c.Values...)
	}
	switch all := strings.Join(values, ""); {
	case len(values) == 0:
		return invalid("A condition must be specified")
	case len(values) > 5:
		return invalid("A rule can only have '5' condition values and regex values")
	case strings.Count(all, "*")+strings.Count(all, "?") > 6:
		return invalid("A rule can only have '6' wildcards")
	}
	return nil
}

func readConditions(given []types.RuleCondition) (conditions []Condition, err error) {
	for _, in := range given {
		c := Condition{Field: aws.ToString(in.Field)}
		switch {
		case c.Field == HostField && in.HostHeaderConfig != nil:
			c.Values = in.HostHeaderConfig.Values
		case c.Field == PathField && in.PathPatternConfig != nil:
			c.Values = in.PathPatternConfig.Values
		case c.Field == MethodField && in.HttpRequestMethodConfig != nil:
			c.Values = in.HttpRequestMethodConfig.Values
		case c.Field == SourceField && in.SourceIpConfig != nil:
			c.Values = in.SourceIpConfig.Values
		case c.Field == HeaderField && in.HttpHeaderConfig != nil:
			c.Header, c.Values = aws.ToString(in.HttpHeaderConfig.HttpHeaderName), in.HttpHeaderConfig.Values
		}
		if len(in.Values) > 0 && (len(in.Values) > 1 || len(c.Values) > 0 || c.Field != HostField && c.Field != PathField) {
			return nil, invalid("'Values' takes one host or path, and cannot be used together with the configuration of '%s'", c.Field)
		}
		c.Values = slices.Concat(c.Values, in.Values)
		conditions = append(conditions, c)
	}
	return conditions, nil
}

// sdk gives the values of a host or a path twice, as a read does.
func (c Condition) sdk() types.RuleCondition {
	out, values := types.RuleCondition{Field: &c.Field}, slices.Clone(c.Values)
	switch c.Field {
	case HostField:
		out.Values, out.HostHeaderConfig = slices.Clone(values), &types.HostHeaderConditionConfig{Values: values}
	case PathField:
		out.Values, out.PathPatternConfig = slices.Clone(values), &types.PathPatternConditionConfig{Values: values}
	case MethodField:
		out.HttpRequestMethodConfig = &types.HttpRequestMethodConditionConfig{Values: values}
	case SourceField:
		out.SourceIpConfig = &types.SourceIpConditionConfig{Values: values}
	case HeaderField:
		out.HttpHeaderConfig = &types.HttpHeaderConditionConfig{HttpHeaderName: &c.Header, Values: values}
	}
	return out
}
