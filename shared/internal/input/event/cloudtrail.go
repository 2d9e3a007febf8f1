package event

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const versionV2 = `"2015-12-01"`

// record is a CloudTrail record. The shape of its request and response depends on the call.
type record struct {
	EventName          word            `json:"eventName"`
	EventSource        word            `json:"eventSource"`
	ErrorCode          word            `json:"errorCode"`
	RecipientAccountID word            `json:"recipientAccountId"`
	AWSRegion          word            `json:"awsRegion"`
	APIVersion         json.RawMessage `json:"apiVersion"`
	RequestParameters  json.RawMessage `json:"requestParameters"`
	ResponseElements   json.RawMessage `json:"responseElements"`
}

// resourceParameters are the request parameters that name a resource, in either ELB API.
type resourceParameters struct {
	ResourceARNs, LoadBalancerARN, ListenerARN, RuleARN, TargetGroupARN List
	RulePriorities                                                      []struct{ RuleARN string }
	LoadBalancerName, LoadBalancerNames                                 List
	Name                                                                word
}

// tagParameters are the tags of a call. v2 removes by TagKeys, and Classic by Tags that have only keys.
type tagParameters struct {
	Tags    []struct{ Key, Value string }
	TagKeys List
}

// createResponse is the part of a create call's response that names the resource.
// The SDK's types will not do: CloudTrail writes createdTime in a form of its own.
type createResponse struct {
	LoadBalancers, TargetGroups []struct{ LoadBalancerARN, TargetGroupARN string }
}

// ParseRecord reads a bare CloudTrail record, which is the detail of an API call's event.
func ParseRecord(data []byte, home model.Home, normalize Normalizer) (model.Request, error) {
	b := Builder{Home: home, normalize: normalize}
	if err := parseAPICall(&b, envelope{Detail: data}); err != nil {
		return model.Request{}, fmt.Errorf("CloudTrail record: %w", err)
	}
	return b.Request, nil
}

func parseAPICall(b *Builder, e envelope) error {
	call, err := decode[record](e.Detail)
	if err != nil || call.EventName == "" {
		return cmp.Or(err, errors.New(`it has no "eventName"`))
	}
	if b.Time.IsZero() {
		timed, typeErr := decode[struct{ EventTime word }](e.Detail)
		b.Time, err = parseTime(timed.EventTime)
		if err := cmp.Or(typeErr, err); err != nil {
			return err
		}
	}
	b.Event = printable(string(call.EventName))
	// The caller only adds to a message, so a record whose identity has another shape is still acted on.
	identified, _ := decode[struct{ UserIdentity struct{ ARN word } }](e.Detail)
	b.Caller = printable(string(identified.UserIdentity.ARN))
	b.origin.Account = string(cmp.Or(e.Account, call.RecipientAccountID))
	b.origin.Region = string(cmp.Or(e.Region, call.AWSRegion))
	standby := b.Event == eventnames.EnterStandby || b.Event == eventnames.ExitStandby
	switch source, failure := call.EventSource, call.ErrorCode; {
	case source != "" && source != eventnames.ELBSource && !standby:
		b.skip(b.Event, api.Ignored, fmt.Sprintf("it is a call to %s, not to ELB", Quote(source)))
	case failure != "":
		// Only errorCode tells: a successful call often has null responseElements too.
		b.skip(b.Event, api.Ignored, fmt.Sprintf("the call failed with %s, so it changed nothing", Quote(failure)))
	case standby:
		err = b.addStandby(call)
	case !eventnames.IsRelevantCall(b.Event):
		b.skip(b.Event, api.Ignored, "the call changes nothing that elbsync looks after")
	default:
		err = b.addWrite(call)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", b.Event, err)
	}
	return nil
}

// addWrite adds the resources of a successful write.
func (b *Builder) addWrite(call record) error {
	parameters, err := b.normalize("requestParameters", call.RequestParameters)
	if err != nil {
		return err
	}
	verb := verbOf(call.EventName)
	if verb != model.Created {
		call.ResponseElements = nil // The request of any other call already names the resource.
	}
	named, err := decode[resourceParameters](parameters)
	tags, tagsErr := tagsOf(call.EventName, verb, parameters)
	response, responseErr := decode[createResponse](call.ResponseElements)
	if err := cmp.Or(err, tagsErr, responseErr); err != nil {
		return err
	}
	b.Targets = targetsOf(parameters)
	arns := slices.Concat(named.ResourceARNs, named.LoadBalancerARN, named.ListenerARN, named.RuleARN, named.TargetGroupARN)
	for _, moved := range named.RulePriorities {
		arns = append(arns, moved.RuleARN)
	}
	for _, created := range slices.Concat(response.LoadBalancers, response.TargetGroups) {
		arns = append(arns, cmp.Or(created.LoadBalancerARN, created.TargetGroupARN))
	}
	classic := slices.Concat(named.LoadBalancerName, named.LoadBalancerNames)
	switch {
	case len(arns) > 0:
		return b.addARNs(arns, verb, tags)
	case len(classic) > 0 && string(call.APIVersion) != versionV2:
		// Both APIs share their calls' names, and an old Classic record has no apiVersion.
		return b.addClassics(classic, verb, tags)
	case verb == model.Created && named.Name != "":
		// Without the response there is no ARN, so the record is as good as a short request.
		return b.AddName(string(named.Name), call.EventName == eventnames.CreateTargetGroup)
	}
	return errors.New(`"requestParameters" names no load balancer, listener, rule or target group`)
}

// targetsOf returns the targets that a call registers or deregisters. They only add to the history,
// so a record that lists them in another shape is still acted on.
func targetsOf(parameters json.RawMessage) (targets []model.Target) {
	given, _ := decode[struct {
		Targets, Instances []struct {
			ID, InstanceID word
			Port           int32
		}
	}](parameters)
	for _, target := range slices.Concat(given.Targets, given.Instances) {
		if id := cmp.Or(target.ID, target.InstanceID); id != "" {
			targets = append(targets, model.Target{ID: printable(string(id)), Port: target.Port})
		}
	}
	return targets
}

func verbOf(eventName word) model.Verb {
	switch eventName {
	case eventnames.CreateLoadBalancer, eventnames.CreateTargetGroup:
		return model.Created
	case eventnames.DeleteLoadBalancer, eventnames.DeleteTargetGroup:
		return model.Deleted
	case eventnames.AddTags, eventnames.RemoveTags:
		return model.Tagged
	}
	return model.Edited
}

// tagsOf returns nil unless the call tags a resource, or creates one with tags.
func tagsOf(eventName word, verb model.Verb, parameters json.RawMessage) (*model.TagChange, error) {
	if verb != model.Created && verb != model.Tagged {
		return nil, nil
	}
	given, err := decode[tagParameters](parameters)
	if err != nil || verb == model.Created && len(given.Tags) == 0 {
		return nil, err
	}
	change := &model.TagChange{Set: map[string]string{}, Removed: given.TagKeys}
	for _, tag := range given.Tags {
		if eventName == eventnames.RemoveTags {
			change.Removed = append(change.Removed, tag.Key)
		} else {
			change.Set[tag.Key] = tag.Value
		}
	}
	return change, nil
}
