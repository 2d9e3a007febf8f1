package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/payload"
	"github.com/elbsync/elbsync/shared/settings"
)

// A message comes back after a second, and then ever later, up to these. Waiting may
// use half of its deliveries; the other half, at 45 s or more each, outlast a 15-minute outage.
const (
	longestRetry = time.Minute
	longestWait  = 15 * time.Second
)

// piledUp tells whether the message was already queued during a write that this container has just finished.
func (r *run) piledUp(message payload.Message) bool {
	return message.SentAt.Before(r.lastWrite) && r.clock.Now().Sub(r.lastWrite) < 2*time.Second
}

// batch handles a queue's messages, and says which must come back.
func (r *run) batch(ctx context.Context, queue string, messages []payload.Message) events.SQSEventResponse {
	var origin []int // of each request
	for i := range messages {
		message := &messages[i]
		r.backlog = r.backlog || r.piledUp(*message)
		if message.Err == nil {
			message.Err = r.accepts(message.Requests)
		}
		if message.Err == nil {
			r.requests = append(r.requests, message.Requests...)
			origin = append(origin, slices.Repeat([]int{i}, len(message.Requests))...)
		}
	}
	r.work(ctx)
	if err := r.followUp(ctx); err != nil {
		r.log.Warn("left to the sweep", "cause", err.Error())
	}

	failures, waits := make([]error, len(messages)), make([]string, len(messages))
	for _, p := range r.passes {
		if p.resource == "" { // an event that is dropped has no report to say so
			for _, skipped := range p.Skipped {
				r.log.Info("skipped", "resource", skipped.Resource, "reason", string(skipped.Reason), "message", skipped.Message)
			}
		}
		failure := p.queuedFailure()
		for _, request := range p.requests {
			if failure != nil {
				failures[origin[request]] = failure
			} else if pending := p.Pending(); len(pending) > 0 {
				waits[origin[request]] = pending[0].Resource + ": " + pending[0].Message
			}
		}
	}
	response := events.SQSEventResponse{BatchItemFailures: []events.SQSBatchItemFailure{}}
	var back []cloud.Postponement
	for i, message := range messages {
		if message.Err != nil {
			failures[i] = r.giveUp(message)
		}
		level, cause, longest := r.log.Info, waits[i], longestWait
		switch {
		case failures[i] != nil:
			level, cause, longest = r.log.Warn, failures[i].Error(), longestRetry
			r.metrics.count(settings.MetricRetries, 1)
		case waits[i] == "":
			continue
		case message.Receives >= r.function.Size().MaxReceives/2:
			r.log.Warn("left to the sweep", "cause", waits[i], "messageId", message.ID)
			continue
		}
		delay := max(clock.Backoff(r.clock, message.Receives, time.Second, longest).Round(time.Second), time.Second)
		level("retry", "cause", cause, "delay", delay.String(), "messageId", message.ID, "receives", message.Receives)
		back = append(back, cloud.Postponement{Receipt: message.Receipt, Delay: delay})
		response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: message.ID})
	}
	ctx, cancel := r.tidying()
	defer cancel()
	if err := errors.Join(r.cloud.Postpone(ctx, queue, back)...); err != nil {
		r.log.Warn("messages come back only after the queue's visibility timeout", "cause", err.Error())
	}
	return response
}

// queuedFailure is why a pass's messages must be retried, if they must.
func (p *pass) queuedFailure() error {
	if len(p.Errors) > 0 {
		return p.Errors[0]
	}
	if p.resource == "" && len(p.Problems) > 0 { // with no resource to store it on, it would be forgotten
		return errors.New(p.Problems[0].Message)
	}
	return nil
}

// giveUp moves an unreadable message to the dead-letter queue at once: no retry can help it.
func (r *run) giveUp(message payload.Message) error {
	ctx, cancel := r.tidying()
	defer cancel()
	cause := message.Err.Error()
	err := r.cloud.Send(ctx, r.deps.Settings.DeadLetterQueue, []cloud.Message{{Body: message.Body, Cause: cause}})[0]
	if err == nil {
		r.log.Error("dead letter", "cause", cause, "messageId", message.ID)
	}
	return err
}
