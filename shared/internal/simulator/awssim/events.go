package awssim

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/internal/eventnames"
)

// Detail types of AWS's events.
const (
	StateChange = eventnames.StateChange
	SpotWarning = eventnames.SpotWarning
	TagChange   = eventnames.TagChange
	CloudTrail  = eventnames.APICall
)

// Event is an event on the default bus. The fields besides JSON repeat what is in it.
type Event struct {
	Time         time.Time
	Source, Type string
	// Name is the instance's state, the API call, or the service of a tagged resource.
	Name string
	// Resource is an instance id or an ARN. A listener is given as its load balancer.
	Resource string
	// Own is true when one of the functions caused it.
	Own    bool
	Detail json.RawMessage
	JSON   json.RawMessage
}

func encode[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value) // plain data always encodes
	return text
}

// emit tells of an event once the current call or step is over.
func (v view) emit(e Event, resources ...string) {
	if v.Quiet || v.OnEvent == nil {
		return
	}
	e.Time, e.Own = v.at, v.call != nil
	e.JSON = encode(struct {
		Version   string          `json:"version"`
		ID        string          `json:"id"`
		Type      string          `json:"detail-type"`
		Source    string          `json:"source"`
		Account   string          `json:"account"`
		Time      string          `json:"time"`
		Region    string          `json:"region"`
		Resources []string        `json:"resources"`
		Detail    json.RawMessage `json:"detail"`
	}{"0", v.uuid(), e.Type, e.Source, Account, v.at.Format(time.RFC3339), Region, append([]string{}, resources...), e.Detail})
	v.Clock.After(0, func() { v.OnEvent(e) })
}

func instanceARN(id string) string { return "arn:aws:ec2:" + home + ":instance/" + id }

// emitTags tells of a change from one set of tags to another, if they differ.
func (v view) emitTags(resource string, before, after map[string]string) {
	either := map[string]string{}
	maps.Copy(either, before)
	maps.Copy(either, after)
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(key string) bool {
		old, had := before[key]
		value, has := after[key]
		return had == has && old == value
	})
	if len(changed) == 0 {
		return
	}
	service, kind, arn := "ec2", "instance", instanceARN(resource)
	if path, ok := strings.CutPrefix(resource, elbPrefix); ok {
		service, arn = "elasticloadbalancing", resource
		kind, _, _ = strings.Cut(path, "/")
	}
	v.tagVersion[resource]++
	v.emit(Event{Source: "aws.tag", Type: TagChange, Name: service, Resource: resource, Detail: encode(struct {
		Changed []string          `json:"changed-tag-keys"`
		Service string            `json:"service"`
		Kind    string            `json:"resource-type"`
		Version int               `json:"version"`
		Tags    map[string]string `json:"tags"`
	}{changed, service, kind, v.tagVersion[resource], after})}, arn)
}

func (v view) emitCreationTags(resource string, tags map[string]string) {
	if v.TagEventsOnCreate {
		v.emitTags(resource, nil, tags)
	}
}
