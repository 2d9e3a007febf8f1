package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/payload"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/reconcile"
	"github.com/elbsync/elbsync/shared/settings"
)

// A message comes back after a second, and then ever later, up to these delays. Waiting may use half of
// its deliveries. The other half, at 45 s or more each, outlast an outage of 15 minutes.
const (
	longestRetry = time.Minute
	longestWait  = 15 * time.Second
)

// quickRetries is how often an urgent message comes back after a second, before its delay begins to grow.
const quickRetries = 30

// delivery is one message of a batch, and why it has to come back if it does.
type delivery struct {
	payload.Message
	failure      error
	waitingFor   string
	requeueAfter time.Duration
	// related is set when the message is about an instance that matters to some tagged resource.
	related bool
}

func (d *delivery) comesBack() bool { return d.failure != nil || d.waitingFor != "" }

func (d *delivery) warns() bool {
	return lo.SomeBy(d.Requests, func(r model.Request) bool { return lo.FirstOrEmpty(r.Instances).SpotWarning })
}

// handleBatch carries out the requests of a queue's messages, and says which messages must come back.
func (inv *invocation) handleBatch(ctx context.Context, messages []payload.Message) events.SQSEventResponse {
	l, receivedAt := inv.laneOf(messages[0]), inv.Clock.Now()
	deliveries := inv.handleMessages(ctx, l, messages)
	if l.catchesUp && flooded(deliveries, receivedAt) {
		inv.catchUp(ctx, l)
	}
	response := events.SQSEventResponse{BatchItemFailures: []events.SQSBatchItemFailure{}}
	for _, d := range deliveries {
		if d.comesBack() {
			response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: d.ID})
		}
	}
	return response
}

// handleMessages returns what became of each message. Deleting those that do not come back is left to its caller.
func (inv *invocation) handleMessages(ctx context.Context, l lane, messages []payload.Message) []*delivery {
	var deliveries, deliveryOf []*delivery // The second has one for each request.
	var requests []model.Request
	inv.QueuedAt = lo.EarliestBy(messages, func(m payload.Message) time.Time { return m.SentAt }).SentAt
	for _, message := range messages {
		d := &delivery{Message: message}
		deliveries = append(deliveries, d)
		if err := cmp.Or(message.Err, inv.accepts(message.Requests)); err != nil {
			d.failure = inv.sendToDeadLetters(message, err)
			continue
		}
		for _, request := range message.Requests {
			if request.LifecycleActions { // Of such messages, the one that was sent last takes over.
				request.Time = message.SentAt
			}
			requests, deliveryOf = append(requests, request), append(deliveryOf, d)
		}
	}

	var unassigned []reconcile.Outcome
	for _, outcome := range inv.measure(l.reconciler.Run(ctx, inv.Invocation, requests)) {
		if !inv.assign(outcome, deliveryOf) {
			unassigned = append(unassigned, outcome)
		}
	}
	if err := inv.requeue(ctx, unassigned); err != nil {
		inv.failOrLeave(deliveries, unassigned, err)
	}
	inv.postpone(l, deliveries)
	return deliveries
}

// failOrLeave follows a failure to send new messages. A lifecycle hook can time out before the next sweep, so then the batch comes back.
func (inv *invocation) failOrLeave(deliveries []*delivery, unsent []reconcile.Outcome, err error) {
	if !lo.SomeBy(unsent, func(o reconcile.Outcome) bool { return o.Errand.Queue == inv.Settings.UrgentQueue }) {
		inv.Log.Warn("left to the sweep", "cause", err.Error())
		return
	}
	for _, d := range deliveries {
		if len(d.Requests) > 0 {
			d.failure = cmp.Or(d.failure, err)
		}
	}
}

// assign makes the outcome's messages come back if it failed or has to wait. It returns false if no message
// took the outcome, as when its deliveries are used up. Then requeue sends a new one if RequeueAfter is set.
func (inv *invocation) assign(outcome reconcile.Outcome, deliveryOf []*delivery) (assigned bool) {
	failure := cmp.Or(outcome.Errors...)
	if outcome.Resource == "" {
		for _, skipped := range outcome.Skipped { // An event that is dropped has no report to say so.
			inv.Log.Info("skipped", "resource", skipped.Resource, "reason", string(skipped.Reason), "message", skipped.Message)
		}
		if failure == nil && len(outcome.Problems) > 0 { // With no resource to store it on, it would be forgotten.
			failure = errors.New(outcome.Problems[0].Message)
		}
	}
	for _, request := range outcome.Requests {
		d := deliveryOf[request]
		d.related = d.related || outcome.Related
		switch {
		case failure != nil:
			d.failure = failure
		case outcome.RequeueAfter == 0:
		case d.Receives < inv.function.Size().MaxReceives/2:
			d.waitingFor = outcome.Waits[0].Resource + ": " + outcome.Waits[0].Message
			d.requeueAfter = min(cmp.Or(d.requeueAfter, outcome.RequeueAfter), outcome.RequeueAfter)
		case outcome.Partial || outcome.Resource == "" && outcome.Errand.Queue == "": // No read lags for this long, so asking sooner would not help.
			inv.Log.Warn("left to the sweep", "cause", outcome.Waits[0].Message, "messageId", d.ID)
		default:
			continue
		}
		assigned = true
	}
	return assigned
}

// postpone sets when each message that failed or waits comes back.
func (inv *invocation) postpone(l lane, deliveries []*delivery) {
	var back []cloud.Postponement
	for _, d := range deliveries {
		if !d.comesBack() {
			continue
		}
		log, cause, longest := inv.Log.Info, d.waitingFor, longestWait
		if d.failure != nil {
			log, cause, longest = inv.Log.Warn, d.failure.Error(), longestRetry
			inv.metrics.count(settings.MetricRetries, 1)
		}
		attempt := d.Receives
		if l.urgent {
			attempt -= quickRetries
			late := d.warns() && inv.Clock.Now().Sub(d.SentAt) > settings.LateWarning
			inv.metrics.count(settings.MetricLateWarnings, lo.Ternary(late, 1, 0))
		}
		delay := max(clock.Backoff(inv.Clock, attempt, time.Second, longest).Round(time.Second), d.requeueAfter)
		log("retry", "cause", cause, "delay", delay.String(), "messageId", d.ID, "receives", d.Receives)
		back = append(back, cloud.Postponement{Receipt: d.Receipt, Delay: delay})
	}
	ctx, cancel := inv.CleanupContext()
	defer cancel()
	if err := errors.Join(inv.Cloud.Postpone(ctx, l.queue, back)...); err != nil {
		inv.Log.Warn("messages come back only after the queue's visibility timeout", "cause", err.Error())
	}
}

// sendToDeadLetters gives an unreadable message up at once, because no retry can help it.
func (inv *invocation) sendToDeadLetters(message payload.Message, cause error) error {
	ctx, cancel := inv.CleanupContext()
	defer cancel()
	err := inv.Cloud.Send(ctx, inv.Settings.DeadLetterQueue, []cloud.Message{{Body: message.Body, Cause: cause.Error()}})[0]
	if err == nil {
		inv.Log.Error("dead letter", "cause", cause.Error(), "messageId", message.ID)
	}
	return err
}
