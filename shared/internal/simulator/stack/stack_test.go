package stack

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/app"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// withRegister deploys a register that makes one call and returns fail, and launches instances.
func withRegister(t *testing.T, instances int, fail error) (s *Stack, containers *int) {
	t.Helper()
	s, containers = New(Options{NoSweep: true}), new(int)
	t.Cleanup(s.Close)
	s.Replace(settings.Register, func(d app.Deps) Handler {
		*containers++
		return func(ctx context.Context, _ []byte) ([]byte, error) {
			_, err := d.Clients.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{})
			return nil, errors.Join(err, fail)
		}
	})
	for range instances {
		_, err := s.AWS.Launch(awssim.Instance{State: awssim.Running})
		require.NoError(t, err)
	}
	return s, containers
}

func TestABacklogIsTakenInBatches(t *testing.T) {
	s, containers := withRegister(t, 100, nil)
	s.HoldEvents()
	s.Run(time.Minute)
	require.Empty(t, s.AWS.Calls)
	s.ReleaseEvents()
	require.True(t, s.Settle(time.Minute))
	assert.Len(t, s.AWS.Calls, 100/settings.Register.Size().BatchSize)
	assert.Equal(t, settings.Register.Size().Concurrency, *containers)
}

func TestAFailingMessageBecomesADeadLetter(t *testing.T) {
	s, _ := withRegister(t, 1, errors.New("broken"))
	require.True(t, s.Settle(24*time.Hour))
	assert.Len(t, s.AWS.Calls, settings.Register.Size().MaxReceives)
	assert.Equal(t, 1, s.AWS.DeadLetters.Len())
}

func TestAKilledContainerIsReplacedAndItsMessageReturns(t *testing.T) {
	s, containers := withRegister(t, 1, nil)
	s.AWS.Inject(awssim.Rule{Fault: awssim.KillAfter, Calls: "all", Count: 1})
	require.True(t, s.Settle(time.Hour))
	require.Len(t, s.AWS.Calls, 2)
	assert.Equal(t, settings.Register.Size().VisibilityTimeout, s.AWS.Calls[1].Time.Sub(s.AWS.Calls[0].Time))
	assert.Equal(t, 2, *containers)
}

func TestOnlyTheNamedMessagesFail(t *testing.T) {
	batch := []awssim.Message{{ID: "a"}, {ID: "b"}}
	assert.Equal(t, batch[1:], succeeded(batch, []byte(`{"batchItemFailures":[{"itemIdentifier":"a"}]}`)))
	assert.Empty(t, succeeded(batch, []byte(`{"batchItemFailures":[{"itemIdentifier":"c"}]}`)))
}

// The clock uses the goroutines of ended tasks again, so only a task that never ends makes their number grow.
func TestCloseLeaksNoGoroutine(t *testing.T) {
	hangAndClose := func() {
		s, _ := withRegister(t, 30, nil)
		s.AWS.Inject(awssim.Rule{Fault: awssim.Hang, Calls: "all"})
		s.Run(time.Second)
		require.NotEmpty(t, s.running)
		s.Close()
	}
	hangAndClose()
	before := runtime.NumGoroutine()
	for range before {
		hangAndClose()
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}

func TestLambdaRefusesALongReply(t *testing.T) {
	s := New(Options{NoSweep: true})
	defer s.Close()
	s.Replace(settings.Register, func(app.Deps) Handler {
		return func(_ context.Context, payload []byte) ([]byte, error) { return payload, nil }
	})
	_, err := s.Replay(settings.Register, make([]byte, MaxReply))
	require.NoError(t, err)
	_, err = s.Replay(settings.Register, make([]byte, MaxReply+1))
	assert.ErrorIs(t, err, ErrReplyTooLarge)
}
