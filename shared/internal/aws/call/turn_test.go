package call

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"
)

func TestACallWithNoTurnGivesItsTokenBack(t *testing.T) {
	s := service(ELB)
	s.Limits = []*rate.Limiter{rate.NewLimiter(1, 1)}
	ctx, cancel := s.Clock.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	made := 0
	for range 100 {
		if err := s.Do(ctx, "RegisterTargets", "group", succeed); err == nil {
			made++
		} else {
			require.ErrorIs(t, err, ErrNoTurn)
			require.True(t, Is(err, OutOfTime))
		}
	}
	assert.Equal(t, 4, made)
	require.NoError(t, ctx.Err(), "there is time left to store what was done")

	before := s.Clock.Now()
	require.NoError(t, s.Do(t.Context(), "RegisterTargets", "group", succeed))
	assert.Equal(t, time.Second, s.Clock.Now().Sub(before), "the next invocation waits for no call that was not made")
}

func TestAnOvertakingCallDelaysTheOthersAndNotItself(t *testing.T) {
	adding := service(ELB)
	adding.Limits = []*rate.Limiter{rate.NewLimiter(1, 1)}
	removing := Service{Prefix: ELB, Clock: adding.Clock, Overtakes: adding.Limits}
	for range 5 {
		require.NoError(t, removing.Do(t.Context(), "DeregisterTargets", "group", succeed))
	}
	assert.Equal(t, start, adding.Clock.Now())
	require.NoError(t, adding.Do(t.Context(), "RegisterTargets", "group", succeed))
	assert.Equal(t, start.Add(5*time.Second), adding.Clock.Now())
}

func TestACallWaitsNoLongerThanItsPatience(t *testing.T) {
	s := service(ELB)
	s.Limits = []*rate.Limiter{rate.NewLimiter(0.2, 1)}
	require.NoError(t, s.Do(t.Context(), "RegisterTargets", "group", succeed))
	require.ErrorIs(t, s.Do(WithPatience(t.Context(), 3*time.Second), "RegisterTargets", "group", succeed), ErrNoTurn)
	require.NoError(t, s.Do(WithPatience(t.Context(), 5*time.Second), "RegisterTargets", "group", succeed))
	assert.Equal(t, start.Add(5*time.Second), s.Clock.Now())
}
