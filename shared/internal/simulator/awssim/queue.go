package awssim

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

// Queue is a standard SQS queue.
type Queue struct {
	Name, URL, ARN string
	// OnVisible is called whenever a message may have become visible, so that nobody need poll.
	OnVisible func()
	// OnSend sees each message that enters, by redrive too.
	OnSend func(Message)

	aws      *AWS
	messages []*Message
}

// Message is a message in a queue.
type Message struct {
	ID, Body   string
	Attributes map[string]string
	// Receipt is that of the latest delivery.
	Receipt           string
	Receives          int
	SentAt, VisibleAt time.Time
}

func (a *AWS) newQueue(name string) *Queue {
	return &Queue{aws: a, Name: name, ARN: "arn:aws:sqs:" + home + ":elbsync-" + name, URL: "https://sqs." + Region + ".amazonaws.com/" + Account + "/elbsync-" + name}
}

// Len counts the messages, visible or not.
func (q *Queue) Len() int { return len(q.messages) }

// Messages returns them all, oldest first.
func (q *Queue) Messages() []Message {
	return convert(q.messages, func(m *Message) Message { return *m })
}

// Send adds a message that is visible at once.
func (q *Queue) Send(body string) { q.add(&Message{Body: body}, 0) }

func (q *Queue) add(m *Message, delay time.Duration) {
	if m.ID == "" {
		m.ID, m.SentAt = q.aws.uuid(), q.aws.Clock.Now()
	}
	q.messages = append(q.messages, m)
	q.hide(m, delay)
	if q.OnSend != nil {
		q.OnSend(*m)
	}
}

func (q *Queue) hide(m *Message, d time.Duration) {
	m.VisibleAt = q.aws.Clock.Now().Add(d)
	if q.OnVisible != nil {
		q.aws.Clock.After(d, q.OnVisible)
	}
}

// Receive takes up to most visible messages, and hides them. Those already
// received maxReceives times go to the dead-letter queue instead.
func (q *Queue) Receive(most int, visibility time.Duration, maxReceives int) []Message {
	var batch []Message
	q.messages = slices.DeleteFunc(q.messages, func(m *Message) bool {
		if len(batch) == most || m.VisibleAt.After(q.aws.Clock.Now()) {
			return false
		}
		if m.Receives >= maxReceives {
			q.aws.DeadLetters.add(m, 0)
			return true
		}
		m.Receives++
		m.Receipt = m.ID + "#" + strconv.Itoa(m.Receives)
		q.hide(m, visibility)
		batch = append(batch, *m)
		return false
	})
	return batch
}

// Delete removes a message, unless it has been received again since this receipt.
func (q *Queue) Delete(receipt string) {
	q.messages = slices.DeleteFunc(q.messages, func(m *Message) bool { return m.Receipt == receipt })
}

var entryID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,80}$`)

// onQueue is a batch call. It checks the queue and the entries' ids before apply.
func onQueue[T any](ctx context.Context, c client, operation, action string, url *string, ids []string, apply func(view, *Queue) (T, error)) (T, error) {
	var queue *Queue
	call := write(SQS, operation, aws.ToString(url), strconv.Itoa(len(ids))+" in the batch")
	call.Action = action
	for _, q := range []*Queue{c.aws.InstancesQueue, c.aws.BalancersQueue, c.aws.DeadLetters} {
		if q.URL == aws.ToString(url) {
			queue, call.Resource = q, q.ARN
		}
	}
	return do(ctx, c, call, func(v view) (none T, _ error) {
		switch {
		case queue == nil:
			return none, &types.QueueDoesNotExist{Message: new("The specified queue does not exist.")}
		case len(ids) == 0:
			return none, &types.EmptyBatchRequest{Message: new("There should be at least one entry in the request.")}
		case len(ids) > 10:
			return none, &types.TooManyEntriesInBatchRequest{Message: message("Maximum number of entries per request are 10. You have sent %d.", len(ids))}
		case slices.ContainsFunc(ids, func(id string) bool { return !entryID.MatchString(id) }):
			return none, &types.InvalidBatchEntryId{Message: new("A batch entry id can only contain alphanumeric characters, hyphens and underscores. It can be at most 80 letters long.")}
		case len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids):
			return none, &types.BatchEntryIdsNotDistinct{Message: new("Two or more batch entries have the same Id.")}
		}
		return apply(v, queue)
	})
}

func failedEntry(id *string, code, text string) types.BatchResultErrorEntry {
	return types.BatchResultErrorEntry{Id: id, Code: &code, Message: &text, SenderFault: code != "InternalError"}
}

func (c client) SendMessageBatch(ctx context.Context, in *sqs.SendMessageBatchInput, _ ...func(*sqs.Options)) (*sqs.SendMessageBatchOutput, error) {
	size := 0
	ids := convert(in.Entries, func(e types.SendMessageBatchRequestEntry) string {
		size += len(aws.ToString(e.MessageBody))
		return aws.ToString(e.Id)
	})
	return onQueue(ctx, c, "SendMessageBatch", "sqs:SendMessage", in.QueueUrl, ids, func(v view, q *Queue) (*sqs.SendMessageBatchOutput, error) {
		if size > 1<<20 {
			return nil, &types.BatchRequestTooLong{Message: new("Batch requests cannot be longer than 1048576 bytes.")}
		}
		out := &sqs.SendMessageBatchOutput{}
		for i, e := range in.Entries {
			m := &Message{Body: aws.ToString(e.MessageBody), Attributes: map[string]string{}}
			for name, value := range e.MessageAttributes {
				m.Attributes[name] = aws.ToString(value.StringValue)
			}
			switch {
			case v.refused(i):
				out.Failed = append(out.Failed, failedEntry(e.Id, "InternalError", "An internal error occurred."))
			case m.Body == "" || e.DelaySeconds < 0 || e.DelaySeconds > 900:
				out.Failed = append(out.Failed, failedEntry(e.Id, "InvalidParameterValue", "A message needs a body, and a delay from 0 to 900."))
			default:
				q.add(m, time.Duration(e.DelaySeconds)*time.Second)
				out.Successful = append(out.Successful, types.SendMessageBatchResultEntry{Id: e.Id, MessageId: new(m.ID)})
			}
		}
		return out, nil
	})
}

func (c client) ChangeMessageVisibilityBatch(ctx context.Context, in *sqs.ChangeMessageVisibilityBatchInput, _ ...func(*sqs.Options)) (*sqs.ChangeMessageVisibilityBatchOutput, error) {
	ids := convert(in.Entries, func(e types.ChangeMessageVisibilityBatchRequestEntry) string { return aws.ToString(e.Id) })
	return onQueue(ctx, c, "ChangeMessageVisibilityBatch", "sqs:ChangeMessageVisibility", in.QueueUrl, ids, func(v view, q *Queue) (*sqs.ChangeMessageVisibilityBatchOutput, error) {
		out := &sqs.ChangeMessageVisibilityBatchOutput{}
		for i, e := range in.Entries {
			at := slices.IndexFunc(q.messages, func(m *Message) bool { return m.Receives > 0 && m.Receipt == aws.ToString(e.ReceiptHandle) })
			switch {
			case v.refused(i):
				out.Failed = append(out.Failed, failedEntry(e.Id, "InternalError", "An internal error occurred."))
			case at < 0:
				out.Failed = append(out.Failed, failedEntry(e.Id, "ReceiptHandleIsInvalid", "The receipt handle is not valid."))
			case e.VisibilityTimeout < 0 || e.VisibilityTimeout > 43200:
				out.Failed = append(out.Failed, failedEntry(e.Id, "InvalidParameterValue", "VisibilityTimeout must be from 0 to 43200."))
			default:
				q.hide(q.messages[at], time.Duration(e.VisibilityTimeout)*time.Second)
				out.Successful = append(out.Successful, types.ChangeMessageVisibilityBatchResultEntry{Id: e.Id})
			}
		}
		return out, nil
	})
}
