package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Selector holds the keys of the tags that an instance must have, each with the values that will do.
// Both are exactly as in EC2. The values are sorted, and there is at least one.
type Selector map[string][]string

// Matches tells whether an instance with these tags is selected. An empty selector selects nothing.
func (s Selector) Matches(instanceTags map[string]string) bool {
	for key, accepted := range s {
		if value, ok := instanceTags[key]; !ok || !slices.Contains(accepted, value) {
			return false
		}
	}
	return len(s) > 0
}

// Equal tells whether both select by the same keys and values.
func (s Selector) Equal(other Selector) bool { return maps.EqualFunc(s, other, slices.Equal) }

func (s Selector) String() string {
	return strings.Join(lo.Map(slices.Sorted(maps.Keys(s)), func(key string, _ int) string {
		return key + "=" + strings.Join(s[key], "+")
	}), ", ")
}

// Split returns the keys that have one value apart from those that have several, as reports and the table hold them.
func (s Selector) Split() (match map[string]string, matchAny map[string][]string) {
	for key, values := range s {
		if len(values) == 1 {
			match = lo.Assign(match, map[string]string{key: values[0]})
		} else {
			matchAny = lo.Assign(matchAny, map[string][]string{key: values})
		}
	}
	return match, matchAny
}

// NewSelector undoes Split.
func NewSelector(match map[string]string, matchAny map[string][]string) Selector {
	if len(match)+len(matchAny) == 0 {
		return nil
	}
	return lo.Assign(matchAny, lo.MapValues(match, func(value, _ string) []string { return []string{value} }))
}
