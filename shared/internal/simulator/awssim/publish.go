package awssim

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
)

func (c client) PutEvents(ctx context.Context, in *eventbridge.PutEventsInput, _ ...func(*eventbridge.Options)) (*eventbridge.PutEventsOutput, error) {
	kinds := convert(in.Entries, func(e eventtypes.PutEventsRequestEntry) string { return aws.ToString(e.DetailType) })
	call := write(Events, "PutEvents", "arn:aws:events:"+home+":event-bus/default", strings.Join(kinds, ", "))
	return do(ctx, c, call, func(v view) (*eventbridge.PutEventsOutput, error) {
		if len(in.Entries) == 0 || len(in.Entries) > 10 {
			return nil, refusal("ValidationException", "Value at 'entries' failed to satisfy constraint: Member must have length from 1 to 10")
		}
		out := &eventbridge.PutEventsOutput{}
		for i, e := range in.Entries {
			event := Event{Source: aws.ToString(e.Source), Type: kinds[i], Detail: []byte(aws.ToString(e.Detail))}
			var result eventtypes.PutEventsResultEntry
			switch {
			case v.refused(i):
				result.ErrorCode = new("InternalFailure")
			case event.Source == "" || event.Type == "":
				result.ErrorCode = new("InvalidArgument")
			case !json.Valid(event.Detail) || event.Detail[0] != '{':
				result.ErrorCode = new("MalformedDetail")
			default:
				result.EventId = new(v.uuid())
				v.emit(event, e.Resources...)
			}
			if result.ErrorCode != nil {
				result.ErrorMessage = new("The entry was not accepted.")
				out.FailedEntryCount++
			}
			out.Entries = append(out.Entries, result)
		}
		return out, nil
	})
}
