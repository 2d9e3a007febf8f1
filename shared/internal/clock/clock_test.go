package clock_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/simulator/virtual"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestBackoffDoublesUpToItsCap(t *testing.T) {
	v := virtual.NewClock(start, 1)
	for attempt, full := range map[int]time.Duration{0: time.Second, 1: time.Second, 3: 4 * time.Second, 7: time.Minute, 999: time.Minute} {
		for range 100 {
			d := clock.Backoff(v, attempt, time.Second, time.Minute)
			require.LessOrEqual(t, d, full)
			require.GreaterOrEqual(t, d, full*3/4)
		}
	}
}

func TestAllRunsEveryTaskAndReturnsTheFirstError(t *testing.T) {
	first, second := errors.New("first"), errors.New("second")
	for _, c := range []clock.Clock{clock.Real{}, virtual.NewClock(start, 1)} {
		var ran atomic.Int32
		task := func(err error) func() error { return func() error { ran.Add(1); return err } }
		assert.Equal(t, first, clock.All(c, task(nil), task(first), task(second)))
		assert.EqualValues(t, 3, ran.Load())
	}
}

func TestRealSleepEndsWithItsContext(t *testing.T) {
	ctx, cancel := clock.Real{}.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	require.ErrorIs(t, clock.Real{}.Sleep(ctx, time.Hour), context.DeadlineExceeded)
}
