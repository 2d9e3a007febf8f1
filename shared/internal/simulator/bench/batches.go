package main

import (
	"math/rand/v2"
	"time"

	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

// batching is the size of the nth batch that SQS makes of a backlog. It promises no more than one message.
type batching func(n int, random *rand.Rand) int

var register = settings.Register.Size()

func fullBatches(int, *rand.Rand) int { return register.BatchSize }

var batchings = []batching{
	fullBatches,
	func(n int, _ *rand.Rand) int { return min(1+n/register.Concurrency, register.BatchSize) },
	func(_ int, random *rand.Rand) int { return 1 + random.IntN(register.BatchSize) },
	func(int, *rand.Rand) int { return 1 },
}

// backlog holds back the events that cause brings about, and then queues them all, in any order.
func (w *world) backlog(size batching, cause func()) {
	w.holding = true
	cause()
	w.Run(stack.EventDelay)

	random := rand.New(rand.NewPCG(w.Clock.Random(), 0))
	outOfStep := func() time.Duration { return w.upTo(w.AWS.Latency) }
	w.Poll(settings.Register, w.AWS.InstancesQueue, func(n int) int { return size(n, random) }, outOfStep)
	for _, i := range random.Perm(len(w.held)) {
		w.AWS.InstancesQueue.Send(string(w.held[i].JSON))
	}
	w.holding, w.held = false, nil
}
