package call

import (
	"context"
	"sync"
)

// Invocation is what the calls of one invocation share. Once a service has been silent,
// its other calls fail at once, so that the deadlines do not add up.
type Invocation struct {
	mu        sync.Mutex
	silent    map[string]*Error
	throttles int
}

type invocationKey struct{}

// Begin starts an Invocation for the calls made with the returned context.
func Begin(ctx context.Context) (context.Context, *Invocation) {
	invocation := &Invocation{}
	return context.WithValue(ctx, invocationKey{}, invocation), invocation
}

func invocationOf(ctx context.Context) *Invocation {
	if invocation, ok := ctx.Value(invocationKey{}).(*Invocation); ok {
		return invocation
	}
	return &Invocation{}
}

// Throttles counts the attempts that AWS throttled.
func (i *Invocation) Throttles() int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.throttles
}

func (i *Invocation) silence(service string) *Error {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.silent[service]
}

func (i *Invocation) note(failure *Error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	switch failure.Class {
	case Throttled:
		i.throttles++
	case Silent:
		if i.silent == nil {
			i.silent = map[string]*Error{}
		}
		i.silent[failure.Service] = failure
	}
}
