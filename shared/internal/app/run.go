package app

import (
	"context"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/tally"
	"github.com/elbsync/elbsync/shared/settings"
)

const (
	// tidyTime bounds each thing done on the way out: releasing a lease, handing messages back.
	tidyTime = 2 * time.Second
	// reserve is kept back from the invocation's deadline, so that work is cancelled
	// before its lease expires and there is time to tidy.
	reserve = 3 * tidyTime
)

// run is one invocation.
type run struct {
	*App
	function settings.Function
	log      *slog.Logger
	// outer is the invocation's context. It outlasts the one that work is done under.
	outer    context.Context
	deadline time.Time
	calls    *call.Invocation
	cancel   context.CancelFunc

	// replaying is set when someone waits for the answer.
	replaying bool
	// backlog is set once more events seem to be queued: several instances are due, a lease
	// was busy, or a message had piled up. Reading whole selectors then settles those too.
	backlog  bool
	requests []model.Request
	passes   []*pass
	// described and verdicts answer status and explain.
	described []api.Resource
	verdicts  []api.Verdict
	metrics   metrics
}

// pass is a piece of work, with the requests whose fate it decides.
type pass struct {
	tally.Tally
	// resource is the tagged resource that it is about, if any.
	resource string
	requests []int
	// observed is set when it only planned because of observe.
	observed bool
}

func (a *App) begin(ctx context.Context, function settings.Function) (context.Context, *run) {
	r := &run{App: a, function: function, log: a.deps.Log, outer: ctx, metrics: metrics{}}
	if invocation, ok := lambdacontext.FromContext(ctx); ok {
		r.log = r.log.With("requestId", invocation.AwsRequestID)
	}
	var bounded bool
	if r.deadline, bounded = ctx.Deadline(); !bounded {
		r.deadline = a.clock.Now().Add(function.Size().Timeout)
	}
	left := r.deadline.Sub(a.clock.Now())
	ctx, r.cancel = a.clock.WithTimeout(ctx, left-min(reserve, left/4))
	ctx, r.calls = call.Begin(ctx)
	return ctx, r
}

func (r *run) end() {
	r.cancel()
	for _, p := range r.passes {
		if !p.Planning {
			r.metrics.count(settings.MetricChanges, len(p.Changes))
		}
		r.metrics.count(settings.MetricNewProblems, p.Raised)
	}
	r.metrics.count(settings.MetricThrottles, r.calls.Throttles())
	if len(r.requests) == 0 || !r.replaying || !r.requests[0].DryRun {
		r.metrics.log(r.log, r.clock.Now())
	}
}

// tidying returns a context for the way out. It gives a silent service one more chance.
func (r *run) tidying() (context.Context, context.CancelFunc) {
	return r.clock.WithTimeout(r.outer, tidyTime)
}

// newPass must not be called in parallel.
func (r *run) newPass(resource string, requests ...int) *pass {
	p := &pass{Tally: tally.Tally{Log: r.log}, resource: resource, requests: requests}
	r.passes = append(r.passes, p)
	return p
}

// work carries out r.requests. Those with the same options are merged, so that a
// resource named many times gets one pass.
func (r *run) work(ctx context.Context) {
	var order []model.Options
	alike := map[model.Options][]int{}
	for i, request := range r.requests {
		if len(request.Skipped) > 0 {
			r.newPass("", i).Skipped = request.Skipped
		}
		if alike[request.Options] == nil {
			order = append(order, request.Options)
		}
		alike[request.Options] = append(alike[request.Options], i)
	}
	for _, options := range order {
		r.instances(ctx, options, alike[options])
		r.resources(ctx, options, alike[options])
	}
}

// age is how long ago the request's event happened. Without a time, it is old.
func (r *run) age(request model.Request) time.Duration {
	return r.clock.Now().Sub(request.Time)
}
