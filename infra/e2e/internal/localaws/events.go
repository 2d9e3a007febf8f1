package localaws

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"github.com/elbsync/elbsync/internal/eventnames"
)

// event is one that AWS sends. The deployed rules decide where it goes.
type event struct {
	source, detailType string
	resources          []string
	detail             any
	// at is zero for now.
	at time.Time
	// summary is for the log, and empty for an event that is not worth a line.
	summary string
}

// announce sends the events that follow a successful write to EC2, ELB or Auto Scaling.
func (a *Account) announce(ctx context.Context, call Call, response []byte) error {
	if call.Service == ServiceAutoScaling {
		return errors.Join(a.put(ctx, a.standbyEvents(call)...), a.scale(ctx))
	}
	announce := a.ec2Events
	if call.Service == ServiceELB {
		announce = a.elbEvents
	}
	events, err := announce(ctx, call, response)
	if err != nil {
		return fmt.Errorf("announce: %w", err)
	}
	return a.put(ctx, events...)
}

func (a *Account) put(ctx context.Context, events ...event) error {
	for batch := range slices.Chunk(events, 10) {
		var input eventbridge.PutEventsInput
		for _, e := range batch {
			detail, err := json.Marshal(e.detail)
			if err != nil {
				return err
			}
			entry := eventtypes.PutEventsRequestEntry{
				Source: &e.source, DetailType: &e.detailType, Resources: e.resources, Detail: aws.String(string(detail)),
			}
			if !e.at.IsZero() {
				entry.Time = &e.at
			}
			input.Entries = append(input.Entries, entry)
			if e.summary != "" {
				a.say(FromAWS, "%s", e.summary)
			}
		}
		if _, err := a.direct.Events.PutEvents(ctx, &input); err != nil {
			return err
		}
	}
	return nil
}

// Boot takes pending instances to running.
func (a *Account) Boot(ctx context.Context, ids ...string) error {
	answer, err := a.moto.control(ctx, "boot", ids...)
	if err != nil {
		return err
	}
	var booted []string
	if err := json.Unmarshal(answer, &booted); err != nil {
		return err
	}
	if err := a.route(ctx); err != nil {
		return err
	}
	return a.put(ctx, stateChanges(booted, "running")...)
}

// Age moves the launch of instances back by a week.
func (a *Account) Age(ctx context.Context, ids ...string) error {
	return failure(a.moto.control(ctx, "age", ids...))
}

// WarnSpot sends the warning that a Spot instance was given at a time.
func (a *Account) WarnSpot(ctx context.Context, id string, at time.Time) error {
	return a.put(ctx, event{
		source: "aws.ec2", detailType: eventnames.SpotWarning, at: at,
		// This one ARN has a zone and no account.
		resources: []string{"arn:aws:ec2:" + Region + "a:instance/" + id},
		detail:    map[string]string{"instance-id": id, "instance-action": "terminate"},
		summary:   id + " has a Spot warning",
	})
}

func (a *Account) ec2Events(ctx context.Context, call Call, response []byte) ([]event, error) {
	var parsed struct {
		Instances []struct {
			ID       string `xml:"instanceId"`
			Previous string `xml:"previousState>name"`
		} `xml:"instancesSet>item"`
	}
	if err := xml.Unmarshal(response, &parsed); err != nil {
		return nil, err
	}
	notIn := func(states ...string) (ids []string) {
		for _, instance := range parsed.Instances {
			if !slices.Contains(states, instance.Previous) {
				ids = append(ids, instance.ID)
			}
		}
		return ids
	}
	switch call.Operation {
	case "RunInstances", "StartInstances":
		ids := notIn("pending", "running")
		tagged, err := a.instanceTagChanges(ctx, ids, call.values(`^TagSpecification\.\d+\.Tag\.\d+\.Key$`))
		if a.options.BootTime > 0 {
			time.AfterFunc(a.options.BootTime, func() { a.complain("boot", a.Boot(a.ctx, ids...)) })
		}
		return append(stateChanges(ids, "pending"), tagged...), err
	case "StopInstances":
		return stateChanges(notIn("stopped"), "stopping", "stopped"), nil
	case "TerminateInstances":
		return stateChanges(notIn("terminated"), "shutting-down", "terminated"), nil
	case "CreateTags", "DeleteTags":
		ids := slices.DeleteFunc(call.values(`^ResourceId\.\d+$`), func(id string) bool { return !strings.HasPrefix(id, "i-") })
		return a.instanceTagChanges(ctx, ids, call.values(`^Tag\.\d+\.Key$`))
	}
	return nil, nil
}

// values returns the parameters whose names match a pattern.
func (c Call) values(pattern string) (values []string) {
	names := regexp.MustCompile(pattern)
	for _, name := range slices.Sorted(maps.Keys(c.Form)) {
		if names.MatchString(name) {
			values = append(values, c.Form.Get(name))
		}
	}
	return values
}

func instanceARN(id string) string {
	return "arn:aws:ec2:" + Region + ":" + AccountID + ":instance/" + id
}

func stateChanges(ids []string, states ...string) (events []event) {
	for _, state := range states {
		for _, id := range ids {
			events = append(events, event{
				source: "aws.ec2", detailType: eventnames.StateChange,
				resources: []string{instanceARN(id)},
				detail:    map[string]string{"instance-id": id, "state": state},
				summary:   id + " is " + state,
			})
		}
	}
	return events
}

func (a *Account) instanceTagChanges(ctx context.Context, ids, keys []string) (events []event, _ error) {
	if len(ids) == 0 || len(keys) == 0 {
		return nil, nil
	}
	output, err := a.direct.EC2.DescribeTags(ctx, &ec2.DescribeTagsInput{
		Filters: []ec2types.Filter{{Name: aws.String("resource-id"), Values: ids}},
	})
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		tags := map[string]string{}
		for _, tag := range output.Tags {
			if aws.ToString(tag.ResourceId) == id {
				tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
			}
		}
		events = append(events, tagChange(instanceARN(id), keys, tags))
	}
	return events, nil
}

// tagChange takes the keys that changed, and all the tags that the resource now has.
func tagChange(arn string, keys []string, tags map[string]string) event {
	fields := strings.SplitN(arn, ":", 6)
	resourceType, _, _ := strings.Cut(fields[5], "/")
	return event{
		source: "aws.tag", detailType: eventnames.TagChange, resources: []string{arn},
		detail: struct {
			Keys         []string          `json:"changed-tag-keys"`
			Service      string            `json:"service"`
			ResourceType string            `json:"resource-type"`
			Version      int64             `json:"version"`
			Tags         map[string]string `json:"tags"`
		}{keys, fields[2], resourceType, time.Now().UnixMilli(), tags},
		summary: fields[5] + " has a change of tags: " + strings.Join(keys, ", "),
	}
}
