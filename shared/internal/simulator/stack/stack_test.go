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
func withRegister(t *testing.T, instances int, fail error) (r *Stack, containers *int) {
	t.Helper()
	r, containers = New(Options{NoSweep: true}), new(int)
	t.Cleanup(r.Close)
	r.Replace(settings.Register, func(d app.Deps) Handler {
		*containers++
		return func(ctx context.Context, _ []byte) ([]byte, error) {
			_, err := d.Clients.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{})
			return nil, errors.Join(err, fail)
		}
	})
	for range instances {
		_, err := r.AWS.Launch(awssim.Instance{State: awssim.Running})
		require.NoError(t, err)
	}
	return r, containers
}

func TestABacklogIsTakenInBatches(t *testing.T) {
	r, containers := withRegister(t, 100, nil)
	r.HoldEvents()
	r.Run(time.Minute)
	require.Empty(t, r.AWS.Calls)
	r.ReleaseEvents()
	require.True(t, r.Settle(time.Minute))
	assert.Len(t, r.AWS.Calls, 100/settings.Register.Size().BatchSize)
	assert.Equal(t, settings.Register.Size().Concurrency, *containers)
}

func TestAFailingMessageBecomesADeadLetter(t *testing.T) {
	r, _ := withRegister(t, 1, errors.New("broken"))
	require.True(t, r.Settle(24*time.Hour))
	assert.Len(t, r.AWS.Calls, settings.Register.Size().MaxReceives)
	assert.Equal(t, 1, r.AWS.DeadLetters.Len())
}

func TestAKilledContainerIsReplacedAndItsMessageReturns(t *testing.T) {
	r, containers := withRegister(t, 1, nil)
	r.AWS.Inject(awssim.Rule{Fault: awssim.KillAfter, Calls: "all", Count: 1})
	require.True(t, r.Settle(time.Hour))
	require.Len(t, r.AWS.Calls, 2)
	assert.Equal(t, settings.Register.Size().VisibilityTimeout, r.AWS.Calls[1].Time.Sub(r.AWS.Calls[0].Time))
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
		r, _ := withRegister(t, 30, nil)
		r.AWS.Inject(awssim.Rule{Fault: awssim.Hang, Calls: "all"})
		r.Run(time.Second)
		require.NotEmpty(t, r.running)
		r.Close()
	}
	hangAndClose()
	before := runtime.NumGoroutine()
	for range before {
		hangAndClose()
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}
