package payload

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	elbSource = "elasticloadbalancing.amazonaws.com"
	versionV2 = "2015-12-01"
)

// verbs holds the calls, of both ELB APIs, that can change what elbsync looks after.
var verbs = map[string]model.Verb{
	"CreateLoadBalancer": model.Created,
	"CreateTargetGroup":  model.Created,
	"DeleteLoadBalancer": model.Deleted,
	"DeleteTargetGroup":  model.Deleted,
	"AddTags":            model.Tagged,
	"RemoveTags":         model.Tagged,

	"CreateListener":                      model.Edited,
	"ModifyListener":                      model.Edited,
	"DeleteListener":                      model.Edited,
	"ModifyTargetGroup":                   model.Edited,
	"ModifyTargetGroupAttributes":         model.Edited,
	"RegisterTargets":                     model.Edited,
	"DeregisterTargets":                   model.Edited,
	"RegisterInstancesWithLoadBalancer":   model.Edited,
	"DeregisterInstancesFromLoadBalancer": model.Edited,
	"SetSubnets":                          model.Edited,
	"AttachLoadBalancerToSubnets":         model.Edited,
	"DetachLoadBalancerFromSubnets":       model.Edited,
}

// created is the part of a create call's response that names the resource.
// The SDK's types will not do: CloudTrail writes createdTime in a form of its own.
type created struct {
	LoadBalancers []struct{ LoadBalancerARN string }
	TargetGroups  []struct{ TargetGroupARN string }
}

// readRecord reads a bare CloudTrail record.
func readRecord(o object, home model.Home) (model.Request, error) {
	b := builder{home: home}
	if err := b.readCall(&fields{object: o}); err != nil {
		return model.Request{}, fmt.Errorf("CloudTrail record: %w", err)
	}
	return b.Request, nil
}

func (b *builder) readCall(record *fields) error {
	name, source, failure := record.text("eventname"), record.text("eventsource"), record.text("errorcode")
	b.Event = printable(name)
	b.origin.Account = cmp.Or(b.origin.Account, record.text("recipientaccountid"))
	b.origin.Region = cmp.Or(b.origin.Region, record.text("awsregion"))
	if b.Time.IsZero() {
		b.Time = record.time("eventtime")
	}
	verb, relevant := verbs[name]
	switch {
	case record.err != nil:
		return record.err
	case name == "":
		return errors.New(`it has no "eventName"`)
	case source != "" && source != elbSource:
		b.skip(b.Event, api.Ignored, fmt.Sprintf("it is a call to %s, not to ELB", quote(source)))
	case failure != "":
		// Only errorCode tells: a successful call often has null responseElements too.
		b.skip(b.Event, api.Ignored, fmt.Sprintf("the call failed with %s, so it changed nothing", quote(failure)))
	case !relevant:
		b.skip(b.Event, api.Ignored, "the call changes nothing that elbsync looks after")
	default:
		if err := b.readWrite(record, verb); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// readWrite adds the resources of a successful write.
func (b *builder) readWrite(record *fields, verb model.Verb) error {
	params, err := record.part("requestparameters")
	if err != nil {
		return err
	}
	if err := refuseSwitches(params.object, "requestParameters"); err != nil {
		return err
	}
	tags := b.readCallTags(params, verb)
	arns := slices.Concat(field[list](params, "resourcearns"), field[list](params, "loadbalancerarn"),
		field[list](params, "listenerarn"), field[list](params, "targetgrouparn"))
	if verb == model.Created {
		response := field[created](record, "responseelements")
		for _, balancer := range response.LoadBalancers {
			arns = append(arns, balancer.LoadBalancerARN)
		}
		for _, group := range response.TargetGroups {
			arns = append(arns, group.TargetGroupARN)
		}
	}
	// Both APIs share their calls' names, and an old Classic record has no apiVersion.
	var classic []string
	if record.text("apiversion") != versionV2 {
		classic = slices.Concat(field[list](params, "loadbalancername"), field[list](params, "loadbalancernames"))
	}
	name := params.text("name")

	switch {
	case record.err != nil || params.err != nil:
		return cmp.Or(record.err, params.err)
	case len(arns) > 0:
		return b.addAll(arns, verb, tags)
	case len(classic) > 0:
		for _, name := range classic {
			if err := b.addClassic(name, verb, tags); err != nil {
				return err
			}
		}
		return nil
	case verb == model.Created && name != "":
		// Without the response there is no ARN, so the record is as good as a short request.
		return b.addName(name, b.Event == "CreateTargetGroup")
	}
	return errors.New(`"requestParameters" names no load balancer, listener or target group`)
}

func (b *builder) readCallTags(params *fields, verb model.Verb) *model.TagChange {
	if verb != model.Created && verb != model.Tagged {
		return nil
	}
	// v2 removes by tagKeys, and Classic by tags that have only keys.
	change := &model.TagChange{Removed: field[list](params, "tagkeys")}
	for _, tag := range field[[]struct{ Key, Value string }](params, "tags") {
		if b.Event == "RemoveTags" {
			change.Removed = append(change.Removed, tag.Key)
		} else {
			setTag(change, tag.Key, tag.Value)
		}
	}
	if verb == model.Created && change.Set == nil {
		return nil
	}
	return change
}
