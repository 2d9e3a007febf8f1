package payload

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/event"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

var shortKeys = []string{
	"instances", "loadBalancers", "targetGroups", "grantDrain", "revokeDrain", "lifecycleActions", "addOn", dryRun, force, keepGrace, status, explain,
}

func (m member) isShortList() bool {
	return slices.Contains([]string{"instances", "loadbalancers", "targetgroups", "grantdrain", "revokedrain"}, m.name)
}

// readShort reads an api.Request, apart from its switches.
func readShort(o object, home model.Home) (model.Request, error) {
	b := event.Builder{Home: home}
	for _, m := range o {
		var err error
		switch {
		case m.isSwitch():
		case m.isShortList():
			err = readList(&b, m)
		case m.name == "lifecycleactions":
			var isBoolean bool
			if b.LifecycleActions, isBoolean = m.boolean(); !isBoolean {
				err = fmt.Errorf("%s is %s; accepted: true, false", event.Quote(m.key), event.Quote(m.value))
			}
		case m.name == "addon":
			if b.AddOn = api.AddOnKind(strings.ToLower(string(unquote(m.value)))); b.AddOn.Tag() == "" {
				err = fmt.Errorf("%s is %s; accepted: dns, waf, shield", event.Quote(m.key), event.Quote(m.value))
			}
		case m.name == "announcedchange":
			b.AnnouncedChange = string(unquote(m.value))
		default:
			err = unknownKey(m)
		}
		if err != nil {
			return model.Request{}, err
		}
	}
	if o.find("grantdrain") != nil && (o.find("instances") != nil || o.find("revokedrain") != nil) {
		return model.Request{}, errors.New(`"grantDrain" cannot be in one payload with "instances" or "revokeDrain"; send them one by one`)
	}
	return b.Request, nil
}

func readList(b *event.Builder, m member) error {
	var items event.List
	if items.UnmarshalJSON(m.value) != nil {
		return fmt.Errorf("%s must be a list of strings, not %s", event.Quote(m.key), event.Quote(m.value))
	}
	if len(items) > event.MaxIDs {
		return event.ErrTooManyIDs
	}
	for _, item := range items {
		if err := addItem(b, m.name, strings.TrimFunc(item, event.IsBlank)); err != nil {
			return fmt.Errorf("in %s: %w", event.Quote(m.key), err)
		}
	}
	return nil
}

// addItem adds one item of a list. An ARN says what it is, whichever list it is in.
func addItem(b *event.Builder, listName, item string) error {
	switch {
	case listName == "grantdrain", listName == "revokedrain":
		return b.AddInstance(model.InstanceEvent{ID: item, GrantDrain: listName == "grantdrain", RevokeDrain: listName == "revokedrain"}, model.Home{})
	case strings.HasPrefix(item, "arn:"):
		if !b.AddARN(item, model.Asked, nil) {
			return fmt.Errorf("%s is not the ARN of an instance, a load balancer, a listener or a target group",
				event.Quote(item))
		}
		return nil
	case listName == "instances":
		return b.AddInstance(model.InstanceEvent{ID: item}, model.Home{})
	}
	return b.AddName(item, listName == "targetgroups")
}

func unknownKey(m member) error {
	// instanceIds and loadBalancerArns are the AWS CLI's words.
	stem := strings.TrimSuffix(m.name, "s")
	for _, suffix := range []string{"id", "arn", "name"} {
		stem = strings.TrimSuffix(stem, suffix)
	}
	if nearest := suggest.Nearest(stem, shortKeys); nearest != "" {
		return fmt.Errorf("unknown key %s; did you mean %s? %s", event.Quote(m.key), nearest, AcceptedForms)
	}
	return unknownForm(fmt.Errorf("unknown key %s", event.Quote(m.key)))
}
