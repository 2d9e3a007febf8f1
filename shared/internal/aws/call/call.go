// Package call makes one AWS call: paced, under a deadline, retried where that can
// help, and with an error that says where it went.
package call

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/elbsync/elbsync/shared/internal/clock"
)

// Deadline bounds one attempt. Two silent endpoints in a row still fail a replay within 20 s.
const Deadline = 8 * time.Second

// Tries is how often a call is attempted. Longer waits belong to the queue.
const Tries = 4

const firstBackoff = 250 * time.Millisecond

// Service is one AWS API. Retries are made here and not by the SDK, so that they run on
// the Clock and the embedded AWS exercises the same ones as production.
type Service struct {
	// Prefix is the service's name in IAM actions.
	Prefix string
	// Endpoint is named in errors unless the client reports the one it really used.
	Endpoint string
	Clock    clock.Clock
	// Deadline replaces the usual one, unless it is zero.
	Deadline time.Duration
	// Limits pace every attempt.
	Limits []*rate.Limiter
	// Overtakes holds the limits of other calls. An attempt uses up their tokens, but does not wait for them.
	Overtakes []*rate.Limiter
	// Permit, unless it is nil, is asked before each attempt at a write, once the attempt has its turn.
	Permit Permit
}

// Do makes the call that attempt performs, on resource. Its error is always an *Error.
func (s Service) Do(ctx context.Context, operation, resource string, attempt func(context.Context) error) error {
	invocation := invocationOf(ctx)
	if reads, ok := ctx.Value(readsKey{}).(*atomic.Int32); ok && s.Prefix == ELB && strings.HasPrefix(operation, "Describe") {
		reads.Add(1)
	}
	for try := 1; ; try++ {
		failure := &Error{Service: s.Prefix, Endpoint: s.Endpoint, Operation: operation, Resource: resource, deadline: cmp.Or(s.Deadline, Deadline)}
		if earlier := invocation.silence(s.Prefix); earlier != nil {
			failure.Endpoint, failure.Class, failure.Err = earlier.Endpoint, Silent, errGivenUp
			return failure
		}
		if failure.Err = s.try(context.WithValue(ctx, endpointKey{}, &failure.Endpoint), operation, attempt); failure.Err == nil {
			return nil
		}
		failure.classify(ctx.Err() != nil || errors.Is(failure.Err, ErrNoTurn))
		invocation.note(failure)
		// The read behind a permit has had its own retries.
		quick := failure.Class == Throttled || failure.Class == Flaky && !errors.Is(failure.Err, errNoPermit)
		if !quick || try == Tries || s.Clock.Sleep(ctx, clock.Backoff(s.Clock, try, firstBackoff, 2*time.Second)) != nil {
			return failure
		}
	}
}

func (s Service) try(ctx context.Context, operation string, attempt func(context.Context) error) error {
	if err := s.awaitTurn(ctx); err != nil {
		return err
	}
	if err := s.askPermit(ctx, operation); err != nil {
		return err
	}
	ctx, cancel := s.Clock.WithTimeout(ctx, cmp.Or(s.Deadline, Deadline))
	defer cancel()
	return attempt(ctx)
}

// SDK makes a call through a method of an SDK client.
func SDK[In, Out, Options any](
	ctx context.Context, s Service, operation, resource string,
	method func(context.Context, *In, ...func(*Options)) (*Out, error), input *In,
) (out *Out, err error) {
	err = s.Do(ctx, operation, resource, func(ctx context.Context) (err error) {
		out, err = method(ctx, input)
		return err
	})
	return out, err
}

var errGivenUp = errors.New("not tried, as an earlier call got no answer")

type readsKey struct{}

// CountReads counts the reads of ELB that are made with the returned context.
func CountReads(ctx context.Context) (context.Context, *atomic.Int32) {
	reads := &atomic.Int32{}
	return context.WithValue(ctx, readsKey{}, reads), reads
}

type endpointKey struct{}

// ReportEndpoint tells the call in progress which endpoint its request is going to.
func ReportEndpoint(ctx context.Context, endpoint string) {
	if slot, ok := ctx.Value(endpointKey{}).(*string); ok {
		*slot = endpoint
	}
}
