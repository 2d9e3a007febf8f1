package settings

import "time"

// Function is one of the stack's functions, named as its folder under functions/.
type Function string

// The functions.
const (
	Register  Function = "register"
	Reconcile Function = "reconcile"
	DNSCheck  Function = "dnscheck"
	Sweep     Function = "sweep"
)

// Size is how a function is deployed. docs/sizing.md gives the reasons.
type Size struct {
	MemoryMB int
	// Timeout is also how long a killed function can keep a lease.
	Timeout time.Duration
	// The rest describes the function's queue, and is zero without one.
	Concurrency       int
	BatchSize         int
	VisibilityTimeout time.Duration
	// MaxReceives is how often a message is tried before it is a dead letter.
	MaxReceives int
}

// UrgentConcurrency is how many batches of the urgent queue Register may work on, besides those of its own queue.
// In all else the urgent queue has Register's Size.
const UrgentConcurrency = 3

// LateWarning is half of the two minutes that a Spot warning gives.
const LateWarning = time.Minute

// Size returns how f is deployed. It is zero for an unknown function.
func (f Function) Size() Size {
	switch f {
	case Register:
		return Size{
			MemoryMB: 1024, Timeout: time.Minute,
			Concurrency: 2, BatchSize: 10, VisibilityTimeout: 90 * time.Second, MaxReceives: 60,
		}
	case Reconcile:
		return Size{
			MemoryMB: 512, Timeout: time.Minute,
			Concurrency: 3, BatchSize: 10, VisibilityTimeout: 90 * time.Second, MaxReceives: 60,
		}
	case Sweep:
		return Size{MemoryMB: 512, Timeout: time.Minute}
	case DNSCheck:
		return Size{MemoryMB: 128, Timeout: 30 * time.Second}
	}
	return Size{}
}
