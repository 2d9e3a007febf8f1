package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Condition is a condition of a rule, as ELB spells it. A request must match one of its values.
type Condition struct {
	Field string
	// Header is set for the field HTTPHeader, in lower case.
	Header string
	// Values is sorted, and has ELB's wildcards. Hosts are in lower case.
	Values []string
}

// The fields that tags can declare.
const (
	HostHeader        = "host-header"
	HTTPHeader        = "http-header"
	HTTPRequestMethod = "http-request-method"
	PathPattern       = "path-pattern"
	SourceIP          = "source-ip"
)

// SortConditions puts conditions and their values in the one order in which they can be compared.
func SortConditions(conditions []Condition) {
	for _, condition := range conditions {
		slices.Sort(condition.Values)
	}
	slices.SortFunc(conditions, func(a, b Condition) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Header, b.Header))
	})
}

// SameConditions compares two sorted lists.
func SameConditions(a, b []Condition) bool {
	return slices.EqualFunc(a, b, func(a, b Condition) bool {
		return a.Field == b.Field && a.Header == b.Header && slices.Equal(a.Values, b.Values)
	})
}

var conditionWords = map[string]string{HostHeader: "host", HTTPHeader: "header.", HTTPRequestMethod: "method", PathPattern: "path"}

// DescribeConditions gives conditions in the words of the tags, with ELB's wildcards.
func DescribeConditions(conditions []Condition) string {
	return strings.Join(lo.Map(conditions, func(c Condition, _ int) string {
		return cmp.Or(conditionWords[c.Field], c.Field) + c.Header + "=" + strings.Join(c.Values, "+")
	}), " ")
}
