package payload

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/event"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

var shortKeys = []string{
	"instances", "loadBalancers", "targetGroups", "grantDrain", "revokeDrain", "lifecycleActions", "addOn", "pause", "reason",
	dryRun, force, keepGrace, status, explain,
}

func (m member) isShortList() bool {
	return slices.Contains([]string{"instances", "loadbalancers", "targetgroups", "grantdrain", "revokedrain"}, m.name)
}

// maxReason is as long as the value of an EC2 tag, in which the reason for a drain is kept too.
const maxReason = 256

// readShort reads an api.Request, apart from its switches. An explanation takes more ways to name an instance.
func readShort(o object, home model.Home, explains bool) (model.Request, error) {
	b := event.Builder{Home: home}
	for _, m := range o {
		var err error
		switch {
		case m.isSwitch():
		case m.isShortList():
			err = readList(&b, m, explains)
		case m.name == "lifecycleactions":
			b.LifecycleActions, err = readBoolean(m)
		case m.name == "pause":
			b.Pause = new(bool)
			*b.Pause, err = readBoolean(m)
		case m.name == "reason":
			if json.Unmarshal(m.value, &b.Reason) != nil || utf8.RuneCountInString(b.Reason) > maxReason {
				err = fmt.Errorf("%s is %s; accepted: a string of up to %d characters", event.Quote(m.key), event.Quote(m.value), maxReason)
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
	return b.Request, checkCombination(o)
}

// checkCombination refuses keys that cannot be carried out together, since one of them would be ignored.
func checkCombination(o object) error {
	has := func(name string) bool { return o.find(name) != nil }
	other := slices.IndexFunc(o, func(m member) bool { return m.name != "pause" && m.name != "reason" })
	switch {
	case has("grantdrain") && (has("instances") || has("revokedrain")):
		return errors.New(`"grantDrain" cannot be in one payload with "instances" or "revokeDrain"; send them one by one`)
	case has("pause") && other >= 0:
		return fmt.Errorf(`"pause" is for the whole stack, and cannot be in one payload with %s; nothing was paused or resumed`, event.Quote(o[other].key))
	case has("reason") && !has("pause") && !has("grantdrain"):
		return errors.New(`"reason" goes only with "pause" or "grantDrain"; remove it`)
	}
	return nil
}

func readBoolean(m member) (bool, error) {
	on, isBoolean := m.boolean()
	if !isBoolean {
		return false, fmt.Errorf("%s is %s; accepted: true, false", event.Quote(m.key), event.Quote(m.value))
	}
	return on, nil
}

func readList(b *event.Builder, m member, explains bool) error {
	var items event.List
	if items.UnmarshalJSON(m.value) != nil {
		return fmt.Errorf("%s must be a list of strings, not %s", event.Quote(m.key), event.Quote(m.value))
	}
	if len(items) > event.MaxIDs {
		return event.ErrTooManyIDs
	}
	for _, item := range items {
		if err := addItem(b, m.name, strings.TrimFunc(item, event.IsBlank), explains); err != nil {
			return fmt.Errorf("in %s: %w", event.Quote(m.key), err)
		}
	}
	return nil
}

// addItem adds one item of a list. An ARN says what it is, whichever list it is in.
func addItem(b *event.Builder, listName, item string, explains bool) error {
	switch {
	case listName == "grantdrain", listName == "revokedrain":
		return b.AddInstance(model.InstanceEvent{ID: item, GrantDrain: listName == "grantdrain", RevokeDrain: listName == "revokedrain"}, model.Home{})
	case strings.HasPrefix(item, "arn:"):
		if !b.AddARN(item, model.Asked, nil) {
			return fmt.Errorf("%s is not the ARN of an instance, a load balancer, a listener or a target group",
				event.Quote(item))
		}
		return nil
	case listName == "instances" && explains:
		return b.AddInstanceOrName(item)
	case listName == "instances":
		return b.AddInstance(model.InstanceEvent{ID: item}, model.Home{})
	}
	return b.AddName(item, listName == "targetgroups")
}

func unknownKey(m member) error {
	if strings.HasPrefix(m.name, "resume") || m.name == "unpause" {
		return fmt.Errorf(`unknown key %s; to resume, send {"pause": false}`, event.Quote(m.key))
	}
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
