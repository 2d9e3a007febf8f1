package payload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// The folded keys of a short request's lists.
const (
	nameInstances = "instances"
	nameBalancers = "loadbalancers"
	nameGroups    = "targetgroups"
)

var shortKeys = slices.Concat([]string{"instances", "loadBalancers", "targetGroups"}, switchKeys)

// readShort reads an api.Request, apart from its switches.
func readShort(o object, home model.Home) (model.Request, error) {
	b := builder{home: home}
	count := 0
	for _, m := range o {
		if slices.Contains(switchNames, m.name) {
			continue
		}
		if m.name != nameInstances && m.name != nameBalancers && m.name != nameGroups {
			return model.Request{}, unknownKey(m)
		}
		var items list
		if items.UnmarshalJSON(m.value) != nil {
			return model.Request{}, fmt.Errorf("%s must be a list of strings, not %s", quote(m.key), quote(string(m.value)))
		}
		if count += len(items); count > MaxIDs {
			return model.Request{}, errTooManyIDs
		}
		for _, item := range items {
			if err := b.addTyped(m.name, strings.TrimFunc(item, isBlank)); err != nil {
				return model.Request{}, fmt.Errorf("in %s: %w", quote(m.key), err)
			}
		}
	}
	return b.Request, nil
}

// addTyped adds one item of a list. An ARN says what it is, whichever list it is in.
func (b *builder) addTyped(listName, item string) error {
	switch {
	case strings.HasPrefix(item, "arn:"):
		if !b.addARN(item, model.Asked, nil) {
			return fmt.Errorf("%s is not the ARN of an instance, a load balancer, a listener or a target group", quote(item))
		}
		return nil
	case listName == nameInstances:
		return b.addInstance(model.InstanceEvent{ID: item}, model.Home{})
	}
	return b.addName(item, listName == nameGroups)
}

func unknownKey(m member) error {
	// instanceIds and loadBalancerArns are the AWS CLI's words.
	stem := strings.TrimSuffix(m.name, "s")
	for _, suffix := range []string{"id", "arn", "name"} {
		stem = strings.TrimSuffix(stem, suffix)
	}
	if nearest := suggest.Nearest(stem, shortKeys); nearest != "" {
		return fmt.Errorf("unknown key %s; did you mean %s? %s", quote(m.key), nearest, AcceptedForms)
	}
	return unknownForm(fmt.Errorf("unknown key %s", quote(m.key)))
}
