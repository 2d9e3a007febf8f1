// Package stack is the stack around the real handlers, on the embedded AWS: rules, queue
// pollers, the sweep's schedule and the state machine.
//
// Time passes only while its owner is in Run, Settle, Replay or Close.
package stack

import (
	"context"
	"log/slog"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/virtual"
	"github.com/elbsync/elbsync/shared/settings"
)

// Start is when every run begins.
var Start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// EventDelay is how long an event takes to reach its queue, unless Stack.Deliver says otherwise.
const EventDelay = 500 * time.Millisecond

// Options configures a stack. The zero value is a default stack in a default account.
type Options struct {
	Seed uint64
	// Settings defaults to settings.Default(). New fills in the account and the resources.
	Settings *settings.Settings
	// AWS defaults to awssim.DefaultConfig().
	AWS *awssim.Config
	// Log gets the functions' logs, each with the attribute "function". Nil discards them.
	Log slog.Handler
	// NoSweep starts with Stack.Sweeping off.
	NoSweep bool
}

// Stack is a deployed stack. Its fields may be set at any time. It must be closed.
type Stack struct {
	Clock    *virtual.Clock
	AWS      *awssim.AWS
	Settings settings.Settings

	// Sweeping says whether the schedule starts the sweep.
	Sweeping bool
	// Deliver gives the delay of each copy of an event that a rule matched: none loses it.
	Deliver func(awssim.Event) []time.Duration
	// OnEvent sees every event, with the queue that a rule routes it to, or nil.
	OnEvent func(awssim.Event, *awssim.Queue)
	// OnBegin sees every invocation before its first call.
	OnBegin func(Invocation)
	// OnInvocation sees every invocation as it ends.
	OnInvocation func(Invocation)
	// Published holds the events that the functions published.
	Published []awssim.Event

	log       slog.Handler
	functions map[settings.Function]*function
	running   []*awssim.Invocation
	// busy counts events on their way, invocations and executions.
	busy    int
	holding bool
	held    []func()
	closed  bool
}

// New deploys a stack in an empty account.
func New(options Options) *Stack {
	config, s := awssim.DefaultConfig(), settings.Default()
	if options.AWS != nil {
		config = *options.AWS
	}
	if options.Settings != nil {
		s = *options.Settings
	}
	c := virtual.NewClock(Start, options.Seed)
	a := awssim.New(c, config)
	s.Partition, s.Region, s.Account = awssim.Partition, awssim.Region, awssim.Account
	s.Table, s.StateMachine = awssim.TableName, awssim.StateMachine
	s.UrgentQueue, s.InstancesQueue = a.UrgentQueue.URL, a.InstancesQueue.URL
	s.BalancersQueue, s.DeadLetterQueue = a.BalancersQueue.URL, a.DeadLetters.URL
	s.AddOns = s.AddOns.WithQueues(func(kind api.AddOnKind) string { return a.AddOnQueues[kind].URL })

	r := &Stack{Clock: c, AWS: a, Settings: s, Sweeping: !options.NoSweep, log: options.Log, functions: realFunctions()}
	a.OnEvent, a.OnExecution = r.route, r.execute
	r.attach(settings.Register, a.UrgentQueue)
	r.attach(settings.Register, a.InstancesQueue)
	r.attach(settings.Reconcile, a.BalancersQueue)
	for _, queue := range a.AddOnQueues {
		r.attach(settings.Reconcile, queue)
	}
	r.schedule()
	return r
}

// Run lets d pass.
func (r *Stack) Run(d time.Duration) {
	_ = r.Clock.Sleep(context.Background(), d) // this context never ends
}

// Idle reports whether nothing is queued, on its way or running. Paused events do not count.
func (r *Stack) Idle() bool {
	return r.busy == 0 && lo.SumBy(r.AWS.SourceQueues(), (*awssim.Queue).Len) == 0
}

// Settle lets whole seconds pass until the stack is idle, for at most limit, and reports whether it is.
// It does not wait for AWS: an instance may still be booting, or a target initial.
func (r *Stack) Settle(limit time.Duration) bool {
	end := r.Clock.Now().Add(limit)
	r.Run(0)
	for !r.Idle() && r.Clock.Now().Before(end) {
		r.Run(time.Second)
	}
	return r.Idle()
}

// Close kills whatever still runs and waits for it, so that no goroutine is left.
func (r *Stack) Close() {
	r.closed = true
	r.Run(0)
	for _, invocation := range r.running {
		invocation.Kill()
	}
	for len(r.running) > 0 {
		r.Run(time.Second)
	}
}

// spawn runs f as a task that keeps the stack busy.
func (r *Stack) spawn(f func()) {
	if r.closed {
		return
	}
	r.busy++
	r.Clock.Go(func() {
		f()
		r.busy--
	})
}

func (r *Stack) schedule() {
	r.Clock.After(r.Settings.SweepInterval.Duration, func() {
		if r.Sweeping {
			r.spawn(func() { _, _ = r.Replay(settings.Sweep, []byte("{}")) }) // the next sweep is its retry
		}
		r.schedule()
	})
}
