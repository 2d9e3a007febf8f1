// Package event decodes AWS's events into requests, with one parser for each kind.
// A field that no parser knows is ignored, since AWS may add one at any time.
package event

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// ErrDetailType is the error for an event that no parser reads.
var ErrDetailType = errors.New("elbsync does not read events of the detail type")

// envelope is what EventBridge puts around every event.
type envelope struct {
	DetailType word            `json:"detail-type"`
	Account    word            `json:"account"`
	Region     word            `json:"region"`
	Time       word            `json:"time"`
	Resources  json.RawMessage `json:"resources"`
	Detail     json.RawMessage `json:"detail"`
}

// Normalizer rewrites an event's "detail" or "requestParameters" into AWS's spelling, or refuses it.
type Normalizer func(key string, part json.RawMessage) (json.RawMessage, error)

// Verbatim is the Normalizer for an event that AWS wrote.
func Verbatim(_ string, part json.RawMessage) (json.RawMessage, error) { return part, nil }

// Parse reads an EventBridge event for the stack at home.
func Parse(data []byte, home model.Home, normalize Normalizer) (model.Request, error) {
	e, err := decode[envelope](data)
	if err != nil {
		return model.Request{}, err
	}
	given, known := string(e.DetailType), slices.Sorted(maps.Keys(parsers))
	i := slices.IndexFunc(known, func(detailType string) bool { return strings.EqualFold(detailType, given) })
	if i < 0 {
		return model.Request{}, fmt.Errorf("%w %s; %s", ErrDetailType, Quote(given), suggest.Hint(given, known))
	}
	b := Builder{Request: model.Request{Event: known[i]}, Home: home, normalize: normalize}
	b.origin = model.Home{Account: string(e.Account), Region: string(e.Region)}
	if b.Time, err = parseTime(e.Time); err != nil {
		return model.Request{}, err
	}
	if e.Detail, err = normalize("detail", e.Detail); err == nil {
		err = parsers[known[i]](&b, e)
	}
	if err != nil {
		return model.Request{}, fmt.Errorf("%s: %w", known[i], err)
	}
	return b.Request, nil
}

var parsers = map[string]func(*Builder, envelope) error{
	eventnames.StateChange:     parseStateChange,
	eventnames.SpotWarning:     parseSpotWarning,
	eventnames.TagChange:       parseTagChange,
	eventnames.APICall:         parseAPICall,
	eventnames.Rebalance:       parseRebalance,
	eventnames.LaunchAction:    parseAutoScaling,
	eventnames.TerminateAction: parseAutoScaling,
	eventnames.Launched:        parseAutoScaling,
	eventnames.Terminated:      parseAutoScaling,
	eventnames.Scheduled:       func(*Builder, envelope) error { return nil }, // It names nothing.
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

func parseSpotWarning(b *Builder, e envelope) error {
	id, err := instanceOf(e)
	if err != nil {
		return err
	}
	return b.AddInstance(model.InstanceEvent{ID: id, SpotWarning: true}, model.Home{})
}

// instanceOf takes the id from the detail, since a Spot warning's ARN is irregular.
func instanceOf(e envelope) (string, error) {
	detail, err := decode[struct {
		InstanceID word `json:"instance-id"`
	}](e.Detail)
	if err != nil || detail.InstanceID == "" {
		return "", cmp.Or(err, errNoInstanceID)
	}
	return string(detail.InstanceID), nil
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
	change := &model.TagChange{Set: map[string]string{}}
	for _, key := range detail.ChangedTagKeys {
		if value, set := detail.Tags[key]; set {
			change.Set[key] = value
		} else {
			change.Removed = append(change.Removed, key)
		}
	}
	return b.addARNs(resources, model.Tagged, change)
}
