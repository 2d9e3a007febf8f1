package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/input/payload"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/reconcile"
	"github.com/elbsync/elbsync/shared/settings"
)

const (
	// cleanupTime bounds each thing that is done on the way out, such as releasing a lease.
	cleanupTime = 2 * time.Second
	// reserve is kept back from the invocation's deadline, so that work is cancelled
	// before its lease expires and there is time to clean up.
	reserve = 3 * cleanupTime
)

// invocation is one call of a handler.
type invocation struct {
	*App
	reconcile.Invocation
	function settings.Function
	begun    time.Time
	calls    *call.Invocation
	cancel   context.CancelFunc
	metrics  metrics
	// withoutMetrics is set when the caller asked that nothing be written anywhere.
	withoutMetrics bool
}

// begin returns the context that the invocation's work is done under.
func (a *App) begin(outer context.Context, function settings.Function) (context.Context, *invocation) {
	inv := &invocation{App: a, function: function, begun: a.Clock.Now(), metrics: metrics{}}
	inv.Log, inv.Deadline = a.log, a.Clock.Now().Add(function.Size().Timeout)
	if lambda, ok := lambdacontext.FromContext(outer); ok {
		inv.Log = a.log.With("requestId", lambda.AwsRequestID)
	}
	if deadline, ok := outer.Deadline(); ok {
		inv.Deadline = deadline
	}
	// Cleaning up is outside call.Begin, which gives a service that was silent one more chance.
	inv.CleanupContext = func() (context.Context, context.CancelFunc) { return a.Clock.WithTimeout(outer, cleanupTime) }
	left := inv.Deadline.Sub(a.Clock.Now())
	ctx, cancel := a.Clock.WithTimeout(outer, left-min(reserve, left/4))
	ctx, inv.calls = call.Begin(ctx)
	inv.cancel = cancel
	return ctx, inv
}

func (inv *invocation) end() {
	inv.cancel()
	inv.metrics.count(settings.MetricThrottles, inv.calls.Throttles())
	if !inv.withoutMetrics {
		inv.metrics.log(inv.Log, inv.Clock.Now())
	}
}

// accepts says why this function cannot take the requests, if it cannot.
func (inv *invocation) accepts(requests []model.Request) error {
	for _, request := range requests {
		switch {
		case request.Pause != nil:
			return errors.New(`"pause" cannot come by a queue; send it to the reconcile function`)
		case inv.function == settings.Register && (len(request.Resources) > 0 || request.Status || request.AddOn != ""):
			return fmt.Errorf("register takes only payloads about instances; send this one to the reconcile function "+
				"(the stack's output %s)", settings.OutputReconcileFunction)
		case namesNothing(request) && !request.Status:
			return fmt.Errorf("the payload names no instance, load balancer or target group; to check everything, "+
				"send {} to the sweep function (the stack's output %s). %s", settings.OutputSweepFunction, payload.AcceptedForms)
		}
	}
	return nil
}

func namesNothing(request model.Request) bool {
	return len(request.Instances)+len(request.InstanceNames)+len(request.Resources)+len(request.Skipped) == 0 &&
		!request.LifecycleActions && request.AddOn != api.AddOnDNS
}

// measure adds the outcomes to the metrics, and returns them.
func (inv *invocation) measure(outcomes []reconcile.Outcome) []reconcile.Outcome {
	for _, outcome := range outcomes {
		if !outcome.Planned {
			inv.metrics.count(settings.MetricChanges, len(outcome.Changes))
		}
		if len(outcome.Setbacks) > 0 {
			inv.Log.Warn("retry", "cause", outcome.Setbacks[0].Error())
			inv.metrics.count(settings.MetricRetries, 1)
		}
		inv.metrics.count(settings.MetricNewProblems, outcome.NewProblems)
		for _, took := range outcome.EventToRegistered {
			inv.metrics.add(settings.MetricEventToRegistered, took.Seconds())
		}
	}
	return outcomes
}

// requeue sends a new message for each outcome that has an errand, or asks for another pass over its resource.
func (inv *invocation) requeue(ctx context.Context, outcomes []reconcile.Outcome) (err error) {
	messages := map[string][]cloud.Message{}
	for _, outcome := range outcomes {
		errand := outcome.Errand
		if errand.Queue == "" && outcome.Resource != "" && !outcome.Planned {
			errand = reconcile.Errand{Queue: inv.Settings.BalancersQueue, Message: cloud.PassRequest(outcome.Resource, nil, outcome.RequeueAfter)}
		}
		if outcome.RequeueAfter > 0 && errand.Queue != "" {
			messages[errand.Queue] = append(messages[errand.Queue], errand.Message)
		}
	}
	for _, queue := range slices.Sorted(maps.Keys(messages)) {
		err = cmp.Or(err, cmp.Or(inv.Cloud.Send(ctx, queue, lo.Uniq(messages[queue]))...))
	}
	return err
}
