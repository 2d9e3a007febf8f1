package localaws

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

const pollInterval = 150 * time.Millisecond

// mapping is a deployed event source mapping.
type mapping struct {
	function           *function
	queueURL, queueARN string
	batchSize          int32
	concurrency        int32
	visibility         time.Duration
	partialFailures    bool
}

// HoldMessages lets messages pile up in the queues until ReleaseMessages. It returns once the batches under way have been handled.
func (a *Account) HoldMessages() { a.setHeld(true) }

// ReleaseMessages undoes HoldMessages.
func (a *Account) ReleaseMessages() { a.setHeld(false) }

func (a *Account) setHeld(held bool) {
	a.delivering.Lock()
	defer a.delivering.Unlock()
	a.held = held
}

// Backlog counts the messages of the functions' queues at one instant, those in flight or delayed included.
func (a *Account) Backlog(ctx context.Context) (int, error) {
	count, err := a.moto.control(ctx, "backlog", a.Stack.polled...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(count))
}

// Hurry makes due the messages that were sent with a delay, as a sweep's are.
func (a *Account) Hurry(ctx context.Context) error {
	return failure(a.moto.control(ctx, "hurry", a.Stack.polled...))
}

// Purge loses every message of every queue.
func (a *Account) Purge(ctx context.Context) error { return failure(a.moto.control(ctx, "purge")) }

// poll feeds a queue to its function until the account closes.
func (a *Account) poll(m mapping) {
	slots := make(chan struct{}, m.concurrency)
	for a.ctx.Err() == nil {
		slots <- struct{}{}
		a.delivering.RLock()
		done := func() { a.delivering.RUnlock(); <-slots }
		batch, err := a.receive(m)
		a.complain("poll "+m.queueURL, err)
		if len(batch) == 0 {
			done()
			sleep(a.ctx, pollInterval)
			continue
		}
		a.tasks.Go(func() {
			defer done()
			a.complain(fmt.Sprintf("%s failed a batch of %d", m.function.kind, len(batch)), a.deliver(m, batch))
		})
	}
}

func (a *Account) receive(m mapping) ([]sqstypes.Message, error) {
	if a.held {
		return nil, nil
	}
	share := m.function.currentTimeout().Seconds() / m.function.deployedTimeout.Seconds()
	output, err := a.direct.SQS.ReceiveMessage(a.ctx, &sqs.ReceiveMessageInput{
		QueueUrl:                    &m.queueURL,
		MaxNumberOfMessages:         m.batchSize,
		VisibilityTimeout:           int32(m.visibility.Seconds() * share),
		MessageAttributeNames:       []string{"All"},
		MessageSystemAttributeNames: []sqstypes.MessageSystemAttributeName{sqstypes.MessageSystemAttributeNameAll},
	})
	if err != nil {
		return nil, err
	}
	return output.Messages, nil
}

// deliver invokes the function, and deletes the messages that it did not fail.
func (a *Account) deliver(m mapping, batch []sqstypes.Message) error {
	payload, err := json.Marshal(m.event(batch))
	if err != nil {
		return err
	}
	answer, err := m.function.invoke(a.ctx, payload)
	if err != nil {
		return err
	}
	var response events.SQSEventResponse
	if m.partialFailures {
		if err := json.Unmarshal(answer, &response); err != nil {
			return fmt.Errorf("read its answer: %w", err)
		}
	}
	failed := map[string]bool{}
	for _, item := range response.BatchItemFailures {
		if !slices.ContainsFunc(batch, func(m sqstypes.Message) bool { return *m.MessageId == item.ItemIdentifier }) {
			return fmt.Errorf("its answer names the unknown message %q", item.ItemIdentifier)
		}
		failed[item.ItemIdentifier] = true
	}
	var done []sqstypes.DeleteMessageBatchRequestEntry
	for _, message := range batch {
		if !failed[*message.MessageId] {
			done = append(done, sqstypes.DeleteMessageBatchRequestEntry{Id: message.MessageId, ReceiptHandle: message.ReceiptHandle})
		}
	}
	if len(done) == 0 {
		return nil
	}
	return failure(a.direct.SQS.DeleteMessageBatch(a.ctx, &sqs.DeleteMessageBatchInput{QueueUrl: &m.queueURL, Entries: done}))
}

func (m mapping) event(batch []sqstypes.Message) (event events.SQSEvent) {
	for _, message := range batch {
		attributes := map[string]events.SQSMessageAttribute{}
		for name, value := range message.MessageAttributes {
			attributes[name] = events.SQSMessageAttribute{DataType: aws.ToString(value.DataType), StringValue: value.StringValue}
		}
		event.Records = append(event.Records, events.SQSMessage{
			MessageId: *message.MessageId, ReceiptHandle: *message.ReceiptHandle,
			Body: *message.Body, Md5OfBody: *message.MD5OfBody,
			Attributes: message.Attributes, MessageAttributes: attributes,
			EventSource: "aws:sqs", EventSourceARN: m.queueARN, AWSRegion: Region,
		})
	}
	return event
}
