package histories

import (
	"fmt"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// A situation is something that the histories are meant to bring about. One that stops
// occurring means that the generator has gone blind.
type situation int

const (
	removalHeld situation = iota
	healthyRemoved
	portChanged
	holdForced
	replacementHeld
	groupReplaced
	replacementForced
	listenerRemoved
	orphanFreed
	deletedDuringSetUp
	conflict
	strangerKept
	membershipWhileInvalid
	addressReused
	pendingRead
	targetRefused
	tableEmptied
	leaseBusy
	killedUnderLease
	writeReplyLost
	staleRead
	partialBatch
	callTimedOut
	callThrottled
	outageMet
	eventLost
	eventLate
	eventTwice
	eventsAlone
	deadLetter
	situations
)

var situationNames = [situations]string{
	removalHeld:            "a removal stayed held",
	healthyRemoved:         "a healthy target left once enough others were",
	portChanged:            "a target left its old port",
	holdForced:             "force lifted a held removal",
	replacementHeld:        "a replacement stayed held",
	groupReplaced:          "a group with no healthy target was replaced",
	replacementForced:      "force replaced a group",
	listenerRemoved:        "a listener was removed",
	orphanFreed:            "a deleted load balancer's group was freed",
	deletedDuringSetUp:     "a load balancer was deleted halfway through set-up",
	conflict:               "a declared port or name was somebody else's",
	strangerKept:           "a stranger's target stayed",
	membershipWhileInvalid: "targets changed under an invalid declaration",
	addressReused:          "a registered address passed to another instance",
	pendingRead:            "an instance was read as pending",
	targetRefused:          "ELB refused a target",
	tableEmptied:           "the table was emptied",
	leaseBusy:              "a lease was busy",
	killedUnderLease:       "a function was killed under a lease",
	writeReplyLost:         "an ELB write landed and its reply was lost",
	staleRead:              "a read was stale",
	partialBatch:           "a batch was done in part",
	callTimedOut:           "a call timed out",
	callThrottled:          "a call was throttled",
	outageMet:              "a message was retried through a 15-minute outage",
	eventLost:              "an event was lost",
	eventLate:              "an event was late",
	eventTwice:             "an event came twice",
	eventsAlone:            "events alone had to do the work",
	deadLetter:             "an unreadable message became a dead letter",
}

func (w *world) saw(s situation) { w.seen[s] = true }

func (w *world) countFault(c *awssim.Call) {
	switch {
	case c.Fault == awssim.Stale && c.Applied && !c.Write:
		w.saw(staleRead)
	case c.Fault == awssim.Partial && strings.Contains(c.Operation, "Batch"):
		w.saw(partialBatch)
	case c.Applied && c.ErrorCode != "" && c.Is("elb-writes"):
		w.saw(writeReplyLost)
	case c.ErrorCode == "InvalidTarget":
		w.saw(targetRefused)
	case c.ErrorCode == "Timeout":
		w.saw(callTimedOut)
	case c.Fault == awssim.Throttle:
		w.saw(callThrottled)
	}
}

// A census counts the histories in which each situation occurred.
type census struct {
	histories int
	counts    [situations]int
}

func (c *census) add(w *world) {
	c.histories++
	for s, seen := range w.seen {
		if seen {
			c.counts[s]++
		}
	}
}

func (c *census) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "of %d histories, those in which\n", c.histories)
	for s, count := range c.counts {
		fmt.Fprintf(&b, "%7d  %s\n", count, situationNames[s])
	}
	return b.String()
}
