package localaws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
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

// announce records a successful write to EC2, ELB or Auto Scaling, and sends the events that follow it.
func (a *Account) announce(ctx context.Context, call Call, response []byte) error {
	recorded, err := a.recordOf(call, response)
	if err == nil {
		err = a.history.add(call, recorded, response)
	}
	if err != nil {
		return fmt.Errorf("record the call: %w", err)
	}
	var events []event
	switch call.Service {
	case ServiceAutoScaling:
		return errors.Join(a.put(ctx, standbyEvents(recorded)...), a.scale(ctx))
	case ServiceELB:
		events, err = a.elbEvents(ctx, call, recorded, response)
	case ServiceEC2:
		events, err = a.ec2Events(ctx, call, response)
	}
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
