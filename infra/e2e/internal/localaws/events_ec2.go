package localaws

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/elbsync/elbsync/internal/eventnames"
)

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
	if err := a.Route(ctx); err != nil {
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

// instancesReply is EC2's answer to a call that launches, starts, stops or terminates instances.
type instancesReply struct {
	Instances []struct {
		ID       string `xml:"instanceId"`
		Previous string `xml:"previousState>name"`
	} `xml:"instancesSet>item"`
}

func (a *Account) ec2Events(ctx context.Context, call Call, response []byte) ([]event, error) {
	var parsed instancesReply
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
