package cloud

import (
	"context"
	"encoding/json"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/smithy-go"

	"github.com/elbsync/elbsync/shared/api"
)

// Detail is the detail of a published event.
type Detail interface {
	api.Ready | api.NotReady | api.DNSNameReady | api.Finding
}

// Publish puts events about a resource on the default bus. It returns each one's error.
func Publish[D Detail](ctx context.Context, c *Cloud, resource, detailType string, details ...D) []error {
	return inBatches(ctx, c.events, "PutEvents", resource, len(details), func(ctx context.Context, batch []int) (map[int]error, error) {
		in := &eventbridge.PutEventsInput{}
		for _, i := range batch {
			detail, _ := json.Marshal(details[i]) // Strings and booleans always encode.
			in.Entries = append(in.Entries, eventtypes.PutEventsRequestEntry{
				Source: aws.String(api.EventSource), DetailType: &detailType,
				Detail: aws.String(string(detail)), Resources: []string{resource},
			})
		}
		out, err := c.clients.Events.PutEvents(ctx, in)
		if err != nil {
			return nil, err
		}
		failed := map[int]error{}
		for at, entry := range out.Entries {
			if code := aws.ToString(entry.ErrorCode); code != "" {
				failed[batch[at]] = &smithy.GenericAPIError{Code: code, Message: aws.ToString(entry.ErrorMessage)}
			}
		}
		return failed, nil
	})
}
