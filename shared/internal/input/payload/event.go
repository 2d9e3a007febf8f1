package payload

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// The detail types that elbsync reads.
const (
	stateChange = "EC2 Instance State-change Notification"
	spotWarning = "EC2 Spot Instance Interruption Warning"
	tagChange   = "Tag Change on Resource"
	apiCall     = "AWS API Call via CloudTrail"
	scheduled   = "Scheduled Event"
)

var detailTypes = []string{stateChange, spotWarning, tagChange, apiCall, scheduled}

// readEvent reads an EventBridge event.
func readEvent(o object, home model.Home) (model.Request, error) {
	envelope := fields{object: o}
	b := builder{home: home, origin: model.Home{Account: envelope.text("account"), Region: envelope.text("region")}}
	b.Time = envelope.time("time")
	detailType := envelope.text("detailtype")
	if envelope.err != nil {
		return model.Request{}, envelope.err
	}
	known := slices.IndexFunc(detailTypes, func(t string) bool { return strings.EqualFold(t, detailType) })
	if known < 0 {
		return model.Request{}, unknownForm(fmt.Errorf("elbsync does not read %s events; %s", quote(detailType), suggest.Hint(detailType, detailTypes)))
	}
	b.Event = detailTypes[known]

	detail, err := o.part("detail")
	if err == nil {
		err = refuseSwitches(detail.object, "detail")
	}
	if err == nil {
		switch b.Event {
		case stateChange, spotWarning:
			err = b.readInstanceEvent(detail)
		case tagChange:
			err = b.readTagChange(&envelope, detail)
		case apiCall:
			err = b.readCall(detail)
		}
	}
	if err != nil {
		return model.Request{}, fmt.Errorf("%s: %w", detailTypes[known], err)
	}
	return b.Request, nil
}

// part returns a member that is an object, even if it is quoted. An absent or null one is empty.
func (o object) part(name string) (*fields, error) {
	m, found := o.find(name)
	if !found || string(m.value) == "null" {
		return &fields{}, nil
	}
	var unquoted string
	if m.value[0] == '"' && json.Unmarshal(m.value, &unquoted) == nil {
		m.value = []byte(unquoted)
	}
	inner, err := decodeObject(m.value)
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", quote(m.key), err)
	}
	return &fields{object: inner}, nil
}

func (f *fields) time(name string) time.Time {
	text := f.text(name)
	if text == "" {
		return time.Time{}
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("%s is not a time; accepted: the form 2026-01-02T15:04:05Z, or no time", quote(text))
	}
	return t.UTC()
}

// readInstanceEvent takes the id from the detail, since a Spot warning's ARN is irregular.
func (b *builder) readInstanceEvent(detail *fields) error {
	instance := model.InstanceEvent{ID: detail.text("instanceid"), SpotWarning: b.Event == spotWarning}
	if b.Event == stateChange {
		instance.State = strings.ToLower(detail.text("state"))
	}
	if detail.err != nil {
		return detail.err
	}
	if instance.ID == "" {
		return errors.New(`"detail" has no "instance-id"`)
	}
	return b.addInstance(instance, model.Home{})
}

// readTagChange goes by the ARN, since AWS does not document the resource types of ELB's tag events.
func (b *builder) readTagChange(envelope, detail *fields) error {
	resources := field[list](envelope, "resources")
	changed := field[list](detail, "changedtagkeys")
	after := field[map[string]string](detail, "tags")
	if err := cmp.Or(envelope.err, detail.err); err != nil {
		return err
	}
	if len(resources) == 0 {
		return errors.New(`"resources" names nothing`)
	}
	change := &model.TagChange{}
	for _, key := range changed {
		if value, set := after[key]; set {
			setTag(change, key, value)
		} else {
			change.Removed = append(change.Removed, key)
		}
	}
	verb := model.Tagged
	if len(changed) == 0 {
		// Anything may have changed, so no handler should rule the event out by its keys.
		verb, change = model.Edited, nil
	}
	return b.addAll(resources, verb, change)
}

func setTag(c *model.TagChange, key, value string) {
	if c.Set == nil {
		c.Set = map[string]string{}
	}
	c.Set[key] = value
}

// addAll adds the ARNs of an event, and skips those of other kinds of resource.
func (b *builder) addAll(arns []string, verb model.Verb, tags *model.TagChange) error {
	if len(arns) > MaxIDs {
		return errTooManyIDs
	}
	for _, s := range arns {
		s = strings.TrimFunc(s, isBlank)
		if !strings.HasPrefix(s, "arn:") {
			return fmt.Errorf("%s is not an ARN", quote(s))
		}
		if !b.addARN(s, verb, tags) {
			b.skip(printable(s), api.Ignored, "it is not an instance, a load balancer or a target group")
		}
	}
	return nil
}

// printable returns text as it is if that is safe to log, and quoted otherwise.
func printable(text string) string {
	if quoted := quote(text); quoted != `"`+text+`"` {
		return quoted
	}
	return text
}
