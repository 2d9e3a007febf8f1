package cloud

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/aws/smithy-go"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/settings"
)

// maxEntries is the size of a batch in both SQS and EventBridge.
const maxEntries = 10

// MaxDelay is the longest that SQS can delay a message.
const MaxDelay = 15 * time.Minute

// Message is a message to queue.
type Message struct {
	Body  string
	Delay time.Duration
	// Cause says why a dead letter is one.
	Cause string
}

// PassRequest is a message that asks reconcile for a full pass over a tagged resource.
// Leftovers are the ARNs of groups that a load balancer may own without its record saying so.
func PassRequest(arn string, leftovers []string, delay time.Duration) Message {
	request := api.Request{LoadBalancers: []string{arn}, TargetGroups: leftovers}
	if model.ParseARN(arn).Type == model.GroupARN {
		request = api.Request{TargetGroups: []string{arn}}
	}
	return Request(request, delay)
}

// Request is a message that holds a short request.
func Request(request api.Request, delay time.Duration) Message {
	body, _ := json.Marshal(request) // Plain data always encodes.
	return Message{Body: string(body), Delay: delay}
}

// Send queues the messages. It returns each one's error, nil if it was sent.
func (c *Cloud) Send(ctx context.Context, queue string, messages []Message) []error {
	return inBatches(ctx, c.sqs, "SendMessage", queue, len(messages), func(ctx context.Context, batch []int) (map[int]error, error) {
		in := &sqs.SendMessageBatchInput{QueueUrl: &queue}
		for _, i := range batch {
			entry := sqstypes.SendMessageBatchRequestEntry{Id: entryID(i), MessageBody: &messages[i].Body, DelaySeconds: seconds(messages[i].Delay)}
			if cause := messages[i].Cause; cause != "" {
				entry.MessageAttributes = map[string]sqstypes.MessageAttributeValue{
					settings.DeadLetterCause: {DataType: aws.String("String"), StringValue: &cause},
				}
			}
			in.Entries = append(in.Entries, entry)
		}
		out, err := c.clients.SQS.SendMessageBatch(ctx, in)
		if err != nil {
			return nil, err
		}
		return failedEntries(out.Failed), nil
	})
}

// Postponement is a received message to be delivered again after a delay.
type Postponement struct {
	Receipt string
	Delay   time.Duration
}

// Postpone sets when the messages come back. It returns each one's error.
func (c *Cloud) Postpone(ctx context.Context, queue string, messages []Postponement) []error {
	return inBatches(ctx, c.sqs, "ChangeMessageVisibility", queue, len(messages), func(ctx context.Context, batch []int) (map[int]error, error) {
		in := &sqs.ChangeMessageVisibilityBatchInput{QueueUrl: &queue}
		for _, i := range batch {
			in.Entries = append(in.Entries, sqstypes.ChangeMessageVisibilityBatchRequestEntry{
				Id: entryID(i), ReceiptHandle: &messages[i].Receipt, VisibilityTimeout: seconds(messages[i].Delay),
			})
		}
		out, err := c.clients.SQS.ChangeMessageVisibilityBatch(ctx, in)
		if err != nil {
			return nil, err
		}
		return failedEntries(out.Failed), nil
	})
}

func entryID(i int) *string { return aws.String(strconv.Itoa(i)) }

func seconds(d time.Duration) int32 { return int32(d.Round(time.Second) / time.Second) }

func failedEntries(entries []sqstypes.BatchResultErrorEntry) map[int]error {
	failed := map[int]error{}
	for _, entry := range entries {
		i, _ := strconv.Atoi(aws.ToString(entry.Id)) // SQS echoes entryID
		failed[i] = &smithy.GenericAPIError{Code: aws.ToString(entry.Code), Message: aws.ToString(entry.Message)}
	}
	return failed
}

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

// inBatches sends entries 0 to n-1. A batch can succeed in part, so each retry sends
// only the entries that failed. Those that still fail share the first one's error.
func inBatches(
	ctx context.Context, service call.Service, operation, resource string, n int,
	send func(ctx context.Context, batch []int) (failed map[int]error, err error),
) []error {
	errs := make([]error, n)
	for batch := range slices.Chunk(lo.Range(n), maxEntries) {
		err := service.Do(ctx, operation, resource, func(ctx context.Context) error {
			failed, err := send(ctx, batch)
			if err != nil {
				return err
			}
			batch = slices.DeleteFunc(batch, func(i int) bool { return failed[i] == nil })
			if len(batch) > 0 {
				return failed[batch[0]]
			}
			return nil
		})
		for _, i := range batch {
			errs[i] = err
		}
	}
	return errs
}

// StartExecution starts a run, or finds it running. It returns false if the name belongs
// to one that has ended.
func (c *Cloud) StartExecution(ctx context.Context, machine, name string, input []byte) (bool, error) {
	_, err := call.SDK(ctx, c.states, "StartExecution", fmt.Sprintf("%s (%s)", machine, name), c.clients.States.StartExecution,
		&sfn.StartExecutionInput{StateMachineArn: &machine, Name: &name, Input: aws.String(string(input))})
	if call.Is(err, call.Conflict) {
		return false, nil
	}
	return err == nil, err
}
