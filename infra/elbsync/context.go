package elbsync

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/stackconfig"
)

const contextPrefix = "elbsync:"

// PropsFromContext reads the elbsync: keys of the CDK's context, and reports every wrong one at once.
// It fills in the defaults of the keys that are not given.
func PropsFromContext(scope constructs.Construct) (*Props, error) {
	context, _ := scope.Node().GetAllContext(nil).(map[string]any)
	cfg, err := readContext(context)
	if err != nil {
		return nil, err
	}
	return cfg.props(), nil
}

func readContext(context map[string]any) (config, error) {
	keys := lo.Map(new(config).keys(), func(k stackconfig.Setting, _ int) string { return k.Key })
	given := map[string]string{}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(context)) {
		if key, ours := strings.CutPrefix(name, contextPrefix); ours && slices.Contains(keys, key) {
			given[key] = text(context[name])
		} else if strings.HasPrefix(strings.ToLower(name), contextPrefix) {
			faults = append(faults, unknownKey(name, keys))
		}
	}
	cfg, err := readConfig(given, naming{kind: "context key ", name: func(key string) string { return contextPrefix + key }})
	return cfg, errors.Join(append(faults, err)...)
}

func unknownKey(name string, keys []string) error {
	word := strings.ToLower(name)[len(contextPrefix):]
	nearest := slices.MinFunc(keys, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
	return fmt.Errorf("context key %s is unknown; the nearest is %s%s; accepted after %s %s",
		name, contextPrefix, nearest, contextPrefix, strings.Join(keys, ", "))
}

// text returns a value as it would be typed after -c, since cdk.json can hold any JSON.
func text(value any) string {
	list, ok := value.([]any)
	if !ok {
		return strings.TrimSpace(fmt.Sprint(value))
	}
	return commas(lo.Map(list, func(item any, _ int) string { return text(item) }))
}
