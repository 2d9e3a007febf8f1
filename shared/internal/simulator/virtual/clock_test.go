package virtual

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestTasksOverlapUpToTheLimit(t *testing.T) {
	v := NewClock(start, 1)
	var ended []time.Duration
	v.Each(5, 2, func(int) {
		v.Each(3, 3, func(int) { require.NoError(t, v.Sleep(t.Context(), time.Second)) })
		ended = append(ended, v.Now().Sub(start))
	})
	assert.Equal(t, []time.Duration{time.Second, time.Second, 2 * time.Second, 2 * time.Second, 3 * time.Second}, ended)
}

func TestSleepEndsAtTheEarliestDeadline(t *testing.T) {
	v := NewClock(start, 1)
	outer, cancelOuter := v.WithTimeout(t.Context(), 3*time.Second)
	defer cancelOuter()
	inner, cancelInner := v.WithTimeout(outer, time.Minute)
	defer cancelInner()

	require.ErrorIs(t, v.Sleep(inner, time.Hour), context.DeadlineExceeded)
	assert.Equal(t, start.Add(3*time.Second), v.Now())
}

func TestCancellationReachesInnerContexts(t *testing.T) {
	v := NewClock(start, 1)
	outer, cancel := v.WithTimeout(t.Context(), time.Hour)
	inner, cancelInner := v.WithTimeout(outer, time.Minute)
	defer cancelInner()
	cancel()

	require.ErrorIs(t, v.Sleep(inner, time.Second), context.Canceled)
	assert.Equal(t, start, v.Now())
}
