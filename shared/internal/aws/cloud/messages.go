package cloud

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/aws/smithy-go"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/settings"
)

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
