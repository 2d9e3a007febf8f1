package stack

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// Poll makes the queue feed f, in place of any earlier event source mapping. It wakes only when a message
// becomes visible or a batch ends. most bounds the nth batch, and delay, unless nil, holds its invocation back.
func (r *Stack) Poll(f settings.Function, queue *awssim.Queue, most func(n int) int, delay func() time.Duration) {
	size, active, batches := f.Size(), 0, 0
	if queue == r.AWS.UrgentQueue {
		size.Concurrency = settings.UrgentConcurrency
	} else if lo.Contains(lo.Values(r.AWS.AddOnQueues), queue) {
		size.Concurrency = settings.AddOnConcurrency
	}
	queue.OnVisible = func() {
		for active < size.Concurrency && !r.closed {
			batch := queue.Receive(most(batches), size.VisibilityTimeout, size.MaxReceives)
			if len(batch) == 0 {
				return
			}
			active, batches = active+1, batches+1
			r.spawn(func() {
				if delay != nil {
					r.Run(delay())
				}
				if output, err := r.Replay(f, BatchPayload(queue, batch)); err == nil {
					for _, m := range succeeded(batch, output) {
						queue.Delete(m.Receipt)
					}
				}
				active--
				queue.OnVisible()
			})
		}
	}
}

// attach is the stack's own mapping, whose batches are as full as they can be.
func (r *Stack) attach(f settings.Function, queue *awssim.Queue) {
	r.Poll(f, queue, func(int) int { return f.Size().BatchSize }, nil)
}

// BatchPayload is the event in which Lambda delivers the messages.
func BatchPayload(queue *awssim.Queue, batch []awssim.Message) []byte {
	var event events.SQSEvent
	for _, m := range batch {
		event.Records = append(event.Records, events.SQSMessage{
			MessageId: m.ID, ReceiptHandle: m.Receipt, Body: m.Body,
			Attributes:  m.SystemAttributes(),
			EventSource: "aws:sqs", EventSourceARN: queue.ARN, AWSRegion: awssim.Region,
		})
	}
	payload, _ := json.Marshal(event) // plain data always encodes
	return payload
}

// succeeded returns the messages that Lambda deletes: none if the answer is unreadable or names a stranger.
func succeeded(batch []awssim.Message, output []byte) []awssim.Message {
	var response events.SQSEventResponse
	if len(output) > 0 && json.Unmarshal(output, &response) != nil {
		return nil
	}
	done := slices.Clone(batch)
	for _, failure := range response.BatchItemFailures {
		named := func(m awssim.Message) bool { return m.ID == failure.ItemIdentifier }
		if !slices.ContainsFunc(batch, named) {
			return nil
		}
		done = slices.DeleteFunc(done, named)
	}
	return done
}
