package event

import (
	"cmp"
	"errors"
	"strings"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/internal/model"
)

var parsers = map[string]func(*Builder, envelope) error{
	eventnames.StateChange: parseStateChange,
	eventnames.SpotWarning: parseSpotWarning,
	eventnames.TagChange:   parseTagChange,
	eventnames.APICall:     parseAPICall,
	eventnames.Scheduled:   func(*Builder, envelope) error { return nil }, // It names nothing.
}

var errNoInstanceID = errors.New(`"detail" has no "instance-id"`)

func parseStateChange(b *Builder, e envelope) error {
	detail, err := decode[struct {
		InstanceID word `json:"instance-id"`
		State      word `json:"state"`
	}](e.Detail)
	if err != nil || detail.InstanceID == "" {
		return cmp.Or(err, errNoInstanceID)
	}
	state := strings.ToLower(string(detail.State))
	return b.AddInstance(model.InstanceEvent{ID: string(detail.InstanceID), State: state}, model.Home{})
}

// parseSpotWarning takes the id from the detail, since a Spot warning's ARN is irregular.
func parseSpotWarning(b *Builder, e envelope) error {
	detail, err := decode[struct {
		InstanceID word `json:"instance-id"`
	}](e.Detail)
	if err != nil || detail.InstanceID == "" {
		return cmp.Or(err, errNoInstanceID)
	}
	return b.AddInstance(model.InstanceEvent{ID: string(detail.InstanceID), SpotWarning: true}, model.Home{})
}

// parseTagChange goes by the ARN, since AWS does not document the resource types of ELB's tag events.
func parseTagChange(b *Builder, e envelope) error {
	detail, detailErr := decode[struct {
		ChangedTagKeys List              `json:"changed-tag-keys"`
		Tags           map[string]string `json:"tags"`
	}](e.Detail)
	resources, err := decode[List](e.Resources)
	if err != nil || detailErr != nil || len(resources) == 0 {
		return cmp.Or(err, detailErr, errors.New(`"resources" names nothing`))
	}
	if len(detail.ChangedTagKeys) == 0 {
		// Anything may have changed, so no handler should rule the event out by its keys.
		return b.addARNs(resources, model.Edited, nil)
	}
	change := &model.TagChange{}
	for _, key := range detail.ChangedTagKeys {
		if value, set := detail.Tags[key]; set {
			setTag(change, key, value)
		} else {
			change.Removed = append(change.Removed, key)
		}
	}
	return b.addARNs(resources, model.Tagged, change)
}

func setTag(c *model.TagChange, key, value string) {
	if c.Set == nil {
		c.Set = map[string]string{}
	}
	c.Set[key] = value
}
