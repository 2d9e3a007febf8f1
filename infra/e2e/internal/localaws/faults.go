package localaws

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"
)

// Effect is what a fault does to a call.
type Effect int

// The effects.
const (
	none Effect = iota
	// Throttle refuses the call, as the service does over its rate.
	Throttle
	// Hang accepts the call and never answers.
	Hang
	// LoseReply carries the call out, then drops the connection.
	LoseReply
	// Kill ends the calling process before the call takes effect.
	Kill
	// Slow carries the call out, and answers only after slowBy.
	Slow
)

// slowBy is how long Slow holds an answer back.
const slowBy = 2 * time.Second

// Fault strikes calls of the functions, never a user's.
type Fault struct {
	Effect  Effect
	Service string
	// Operation is empty for all of them.
	Operation string
	// Naming limits it to the calls to EC2, ELB or Auto Scaling that have this text in a parameter.
	Naming string
	// Spares is how many calls it lets through first.
	Spares int
	// Times is how many calls it strikes. With zero it lasts until Heal.
	Times int
}

func (f Fault) covers(call Call) bool {
	return f.Service == call.Service && (f.Operation == "" || f.Operation == call.Operation) && call.Names(f.Naming)
}

// ledger holds the functions' calls so far, and the faults that await the next.
type ledger struct {
	mu     sync.Mutex
	calls  []Call
	faults []Fault
	// hanging counts, by service, the calls whose callers still wait for an answer that will not come.
	hanging map[string]int
}

// Inject adds a fault.
func (a *Account) Inject(fault Fault) {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	a.ledger.faults = append(a.ledger.faults, fault)
}

// Heal removes every fault.
func (a *Account) Heal() {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	a.ledger.faults = nil
}

// LagTags makes DescribeInstances show everyone each change of tags only after a delay, until Reset.
func (a *Account) LagTags(ctx context.Context, delay time.Duration) error {
	return failure(a.moto.control(ctx, "lag", inSeconds(delay)))
}

// Hanging reports whether a function is waiting for a call to the service that Hang has struck.
func (a *Account) Hanging(service string) bool {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	return a.ledger.hanging[service] > 0
}

// Calls returns the functions' calls to a service since ForgetCalls, failed ones included.
func (a *Account) Calls(service string) []Call {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(a.ledger.calls), func(c Call) bool { return c.Service != service })
}

// ForgetCalls starts the count again.
func (a *Account) ForgetCalls() {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	a.ledger.calls = nil
}

// record counts a call, and returns what is to happen to it.
func (l *ledger) record(call Call) Effect {
	if call.Function == "" {
		return none
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls = append(l.calls, call)
	for i, fault := range l.faults {
		if !fault.covers(call) {
			continue
		}
		if fault.Spares > 0 {
			l.faults[i].Spares--
			continue
		}
		if fault.Times == 1 {
			l.faults = slices.Delete(l.faults, i, i+1)
		} else if fault.Times > 1 {
			l.faults[i].Times--
		}
		return fault.Effect
	}
	return none
}

// hang returns once the caller has given up.
func (l *ledger) hang(ctx context.Context, call Call) {
	count := func(change int) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.hanging[call.Service] += change
	}
	count(1)
	<-ctx.Done()
	count(-1)
}

func throttled(call Call) reply {
	switch call.Service {
	case ServiceEC2:
		return reply{status: http.StatusServiceUnavailable, body: []byte(
			`<Response><Errors><Error><Code>RequestLimitExceeded</Code><Message>Request limit exceeded.</Message></Error></Errors></Response>`)}
	case ServiceELB, ServiceAutoScaling, ServiceRoute53:
		return reply{status: http.StatusBadRequest, body: []byte(
			`<ErrorResponse><Error><Type>Sender</Type><Code>Throttling</Code><Message>Rate exceeded</Message></Error></ErrorResponse>`)}
	default:
		return jsonError(http.StatusBadRequest, "ThrottlingException", "Rate exceeded")
	}
}
