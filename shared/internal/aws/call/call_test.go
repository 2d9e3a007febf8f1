package call

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"github.com/elbsync/elbsync/shared/internal/simulator/virtual"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func service(prefix string) Service {
	return Service{Prefix: prefix, Endpoint: prefix + ".example", Clock: virtual.NewClock(start, 1)}
}

func succeed(context.Context) error { return nil }

func code(code string) error { return &smithy.GenericAPIError{Code: code, Message: "no."} }

func TestOnlyWhatCanHealQuicklyIsRetried(t *testing.T) {
	for _, c := range []struct {
		prefix string
		err    error
		class  Class
		tries  int
	}{
		{ELB, code("Throttling"), Throttled, Tries},
		{"tag", code("ThrottledException"), Throttled, Tries},
		{"ec2", code("RequestLimitExceeded"), Throttled, Tries},
		{ELB, &smithy.GenericAPIError{Code: "DependencyThrottle", Fault: smithy.FaultClient}, Throttled, Tries},
		{ELB, code("InternalFailure"), Flaky, Tries},
		{ELB, code("ExpiredToken"), Flaky, Tries},
		{ELB, &types.HealthUnavailableException{}, Flaky, Tries},
		{ELB, &types.PriorRequestNotCompleteException{}, Throttled, Tries},
		{ELB, errors.New("connection reset"), Flaky, Tries},
		{ELB, &types.TargetGroupNotFoundException{}, NotFound, 1},
		{ELB, &types.ResourceInUseException{}, InUse, 1},
		{ELB, &types.DuplicateListenerException{}, Conflict, 1},
		{ELB, &types.TooManyListenersException{}, Quota, 1},
		{ELB, &types.CertificateNotFoundException{}, Refused, 1},
		{ELB, code("ValidationError"), Refused, 1},
		{"ec2", code("UnauthorizedOperation"), Denied, 1},
	} {
		tries := 0
		err := service(c.prefix).Do(t.Context(), "Op", "thing", func(context.Context) error { tries++; return c.err })
		assert.Equal(t, c.class, As(err).Class, "%v", c.err)
		assert.Equal(t, c.tries, tries, "%v", c.err)
		assert.ErrorContains(t, err, c.prefix+":Op on thing at "+c.prefix+".example: ")
	}
}

func TestASilentServiceCostsOneDeadlineAndIsNamed(t *testing.T) {
	s := service(ELB)
	hang := func(ctx context.Context) error {
		ReportEndpoint(ctx, "vpce.example:443")
		return s.Clock.Sleep(ctx, time.Hour)
	}
	ctx, _ := Begin(t.Context())
	for range 3 {
		err := s.Do(ctx, "Op", "thing", hang)
		require.True(t, Is(err, Silent))
		require.ErrorContains(t, err, "at vpce.example:443")
		require.ErrorContains(t, err, "VPC endpoint")
	}
	assert.Equal(t, Deadline, s.Clock.Now().Sub(start))

	require.NoError(t, service("ec2").Do(ctx, "Op", "thing", succeed), "other services are still called")
	next, _ := Begin(t.Context())
	require.NoError(t, s.Do(next, "Op", "thing", succeed), "the next invocation tries again")
}

func TestRunningOutOfTimeIsNotBlamedOnTheEndpoint(t *testing.T) {
	s := service(ELB)
	ctx, cancel := s.Clock.WithTimeout(t.Context(), time.Second)
	defer cancel()
	err := s.Do(ctx, "Op", "thing", func(ctx context.Context) error { return s.Clock.Sleep(ctx, 2*time.Second) })
	assert.True(t, Is(err, OutOfTime))
	assert.ErrorContains(t, err, "ran out of time")
}

func TestCallsArePacedAndThrottlesCounted(t *testing.T) {
	s := service(ELB)
	s.Limits = []*rate.Limiter{rate.NewLimiter(2, 1)}
	for range 5 {
		require.NoError(t, s.Do(t.Context(), "Op", "thing", succeed))
	}
	assert.Equal(t, 2*time.Second, s.Clock.Now().Sub(start))

	ctx, invocation := Begin(t.Context())
	require.Error(t, s.Do(ctx, "Op", "thing", func(context.Context) error { return code("Throttling") }))
	assert.Equal(t, Tries, invocation.Throttles())
}
