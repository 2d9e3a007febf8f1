package stack

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// instanceActions holds EC2's calls that take an instance into a group or out of it.
var instanceActions = []string{"StopInstances", "TerminateInstances", "StartInstances", "CreateTags", "DeleteTags"}

// InstanceCalls returns one page of the calls that CloudTrail has about an instance, newest first.
// The token is empty for the first page, and next is empty after the last.
func (s *Stack) InstanceCalls(ctx context.Context, id string, from, to time.Time, token string) (calls []api.HistoryEntry, next string, err error) {
	out, err := call(ctx, "cloudtrail:LookupEvents", cloudtrail.NewFromConfig(s.config).LookupEvents, &cloudtrail.LookupEventsInput{
		LookupAttributes: []types.LookupAttribute{{AttributeKey: types.LookupAttributeKeyResourceName, AttributeValue: &id}},
		StartTime:        &from, EndTime: &to, NextToken: lo.EmptyableToPtr(token),
	})
	if err != nil {
		return nil, "", err
	}
	for _, event := range out.Events {
		action := aws.ToString(event.EventName)
		if !slices.Contains(instanceActions, action) {
			continue
		}
		var record trailRecord
		if err := json.Unmarshal([]byte(aws.ToString(event.CloudTrailEvent)), &record); err != nil {
			return nil, "", fmt.Errorf("CloudTrail's event %s about %s cannot be read: %w", aws.ToString(event.EventId), id, err)
		}
		if record.ErrorCode == "" {
			calls = append(calls, api.HistoryEntry{
				Time: aws.ToTime(event.EventTime).UTC(), Kind: api.LogCall, Action: action, Resource: id, Instances: []string{id},
				Detail: record.tags(), Actor: cmp.Or(record.UserIdentity.ARN, record.UserIdentity.InvokedBy, aws.ToString(event.Username)),
			})
		}
	}
	return calls, aws.ToString(out.NextToken), nil
}

// trailRecord is as much of CloudTrail's record of a call to EC2 as the history shows.
type trailRecord struct {
	// ErrorCode is set for a call that failed, and for a dry run.
	ErrorCode         string
	UserIdentity      struct{ ARN, InvokedBy string }
	RequestParameters struct {
		TagSet struct{ Items []struct{ Key, Value string } }
	}
}

func (r trailRecord) tags() string {
	var tags []string
	for _, tag := range r.RequestParameters.TagSet.Items {
		tags = append(tags, lo.Ternary(tag.Value == "", tag.Key, tag.Key+"="+tag.Value))
	}
	return strings.Join(tags, ", ")
}
