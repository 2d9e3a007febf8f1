package call

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"
)

// Permit returns nil if a write may start at once, ErrPaused if it may not, and any other error if it cannot tell.
type Permit func(context.Context) error

// ErrPaused is the cause of a write that was not made, because an operator has paused elbsync.
var ErrPaused = errors.New("elbsync is paused")

var errNoPermit = errors.New("not tried, as elbsync cannot tell whether it is paused")

// askPermit takes every operation for a write unless its name says otherwise, so that a new one cannot slip past a pause.
func (s Service) askPermit(ctx context.Context, operation string) error {
	reads := lo.SomeBy([]string{"Describe", "Get", "List"}, func(verb string) bool { return strings.HasPrefix(operation, verb) })
	if reads || s.Permit == nil {
		return nil
	}
	err := s.Permit(ctx)
	if err == nil || errors.Is(err, ErrPaused) {
		return err
	}
	// Only the words are kept, so that the table's answer cannot be taken for this service's.
	return fmt.Errorf("%w: %s", errNoPermit, err.Error())
}
