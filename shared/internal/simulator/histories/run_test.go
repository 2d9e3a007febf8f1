package histories

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

type invariant string

const (
	onlyOurs    invariant = "1 (only what is ours is written)"
	keepTraffic invariant = "2 (no wanted or held target is dropped)"
	onlyRunning invariant = "3 (only running, wanted instances are sent)"
	noLeaks     invariant = "4 (no duplicate or leftover group)"
	converges   invariant = "5 (converges, then writes nothing)"
	noLoss      invariant = "6 (no message is lost)"
	noSlipLoses invariant = "7a (a slip that is undone within the grace loses no request)"
	onlyOrdered invariant = "7b (a write loses requests only where the user ordered it)"
	reported    invariant = "7c (a long outage has a standing problem)"
	keepTheirs  invariant = "8 (what others added to a listener stays)"

	movesToHealth invariant = "9 (traffic moves only to health, or where the user ordered it)"
	sharesMove    invariant = "10 (an emptied group's share soon goes to healthy ones)"
	keepsNLB      invariant = "11 (an NLB keeps its connections and its zones)"

	pauseStops invariant = "12 (a pause stops every write)"
)

// A world is one run of a history: AWS, the stack, and what the oracle remembers.
type world struct {
	history
	siteRecord
	stack  *stack.Stack
	aws    *awssim.AWS
	random *rand.Rand

	// resources holds all that ever existed, and slots the latest of each in the history.
	resources, slots    []*resource
	machines            []*machine
	warnings            []*warning
	stranger, bystander string
	// foreign holds the groups and listeners that elbsync did not make.
	foreign    map[string]bool
	takenNames map[groupSlot]bool
	// forced holds when a pass last forced each replacement that is not finished.
	forced  map[groupSlot]time.Time
	rubbish []string

	invocations map[int]*invocation
	// unread holds the Spot warnings in the queue, by message id.
	unread map[string]*warning
	// sentFor holds the instance that an address stood for when elbsync last registered it.
	sentFor map[poolTarget]string
	// held holds when a pass last held each target.
	held                                 map[poolTarget]time.Time
	events, writes                       int
	emptied, outageEnds, instanceChanged time.Time
	pause                                pause
	// meddled counts other people's edits to what elbsync looks after.
	meddled int
	// needsSweep is set by what leaves work that no message stands for.
	needsSweep bool
	// calm is set once faults have stopped, and settled once no more writes are due.
	calm, settled bool

	traffic *awssim.Traffic
	write   write
	// blip is set while the health checks of all instances fail.
	blip bool
	// firstReadDown holds when a stale read first called each running instance stopped.
	firstReadDown map[string]time.Time
	baselines     []baseline
	// additions holds when each of other people's additions to our listeners was made.
	additions map[addition]time.Time

	seen      [situations]bool
	violation string
	timeline  *strings.Builder
}

// play runs a history to its end or to its first violation. The timeline may be nil.
func play(h history, timeline *strings.Builder) *world {
	config, s := awssim.DefaultConfig(), settings.Default()
	config.EC2Lag, config.ELBLag, config.PageSize = h.Account.EC2Lag, h.Account.ELBLag, h.Account.PageSize
	config.TagEventsOnCreate, config.ProvisioningTime = h.Account.TagEventsOnCreate, 5*time.Second
	config.Staleness, config.Certificates = h.Account.Staleness, []string{issued, theirCertificate}
	config.UnissuedCertificates = []string{unissued}
	// An ELB that shows its own resources late is slow with tags and instances too. What AWS does not say goes both ways.
	config.NewTagLag, config.ELBInstanceLag = 2*h.Account.ELBLag, h.Account.ELBLag
	config.RepeatIgnoresTags, config.NoGroupsIsAnError = h.Seed&1 != 0, h.Seed&2 != 0
	s.DNS.Mode = settings.DNSOff
	r := stack.New(stack.Options{Seed: h.Seed, Settings: &s, AWS: &config, NoSweep: !h.Account.Sweeps})
	defer r.Close()

	w := &world{
		history: h, stack: r, aws: r.AWS, random: rand.New(rand.NewPCG(h.Seed, 1)), timeline: timeline,
		foreign: map[string]bool{}, takenNames: map[groupSlot]bool{}, forced: map[groupSlot]time.Time{}, invocations: map[int]*invocation{},
		unread: map[string]*warning{}, sentFor: map[poolTarget]string{}, additions: map[addition]time.Time{},
		traffic: r.AWS.WatchTraffic(), held: map[poolTarget]time.Time{}, firstReadDown: map[string]time.Time{},
	}
	r.Deliver, w.aws.LatencyOf, w.aws.FaultOf = w.deliver, w.latency, w.noise
	if h.Routing != nil {
		w.buildSite()
	} else {
		w.watch()
		w.build()
	}
	r.Run(h.WarmUp)
	for _, s := range h.Steps {
		if w.violation == "" {
			w.take(s)
		}
	}
	for _, phase := range w.ending() {
		if w.violation == "" {
			phase()
		}
	}
	return w
}

// ending returns what follows the last step.
func (w *world) ending() []func() {
	if w.Routing != nil {
		return []func(){w.stopFaults, w.recoverFleet, w.finishWork, w.sweepAndSettle, w.sweepAndSettle, w.checkSite, w.checkFurtherSitePass, w.checkDeadLetters}
	}
	if w.Slips {
		return []func(){w.stopFaults, w.checkOutagesReported, w.checkDeadLetters}
	}
	return []func(){
		w.stopFaults, w.finishWork, w.checkDeadLetters, w.checkEventsAlone, w.sweepTwice, w.checkConverged,
		w.checkOutagesReported, w.checkFurtherPass, w.checkDeadLetters,
	}
}

func (w *world) now() time.Time { return w.stack.Clock.Now() }

func (w *world) note(format string, args ...any) {
	if w.timeline != nil && w.violation == "" {
		fmt.Fprintf(w.timeline, "%9.3f  %s\n", w.now().Sub(stack.Start).Seconds(), fmt.Sprintf(format, args...))
	}
}

func (w *world) violate(broken invariant, format string, args ...any) {
	if w.violation == "" {
		text := fmt.Sprintf("invariant %s: %s", broken, fmt.Sprintf(format, args...))
		w.note("VIOLATED %s", text)
		w.violation = text
	}
}

func (w *world) deliver(e awssim.Event) []time.Duration {
	delays := fate{stack.EventDelay}
	if w.events++; len(w.Delivery) > 0 && !w.calm {
		delays = w.Delivery[w.events%len(w.Delivery)]
	}
	switch {
	case len(delays) == 0:
		w.saw(eventLost)
	case len(delays) > 1:
		w.saw(eventTwice)
	case delays[0] > 30*time.Second:
		w.saw(eventLate)
	}
	w.note("  event %s %s %s, delivered after %v", e.Type, e.Name, e.Resource, delays)
	return delays
}

// latency makes most calls quick and a few slow, so that workers overtake each other.
func (w *world) latency(*awssim.Call) time.Duration {
	share := w.random.Float64()
	return 2*ms + time.Duration(share*share*share*float64(w.Account.Latency))
}

func (w *world) noise(*awssim.Call) awssim.Fault {
	if w.calm || w.random.IntN(1000) >= w.Noise {
		return ""
	}
	return faults[w.random.IntN(len(faults))]
}

// stopFaults lets the last step meet its faults and an outage or a pause run its course.
func (w *world) stopFaults() {
	w.stack.Run(max(20*time.Second, w.outageEnds.Sub(w.now()), w.pause.until.Sub(w.now())))
	for _, m := range slices.Concat(w.aws.UrgentQueue.Messages(), w.aws.InstancesQueue.Messages(), w.aws.BalancersQueue.Messages()) {
		if !w.outageEnds.IsZero() && w.now().Sub(m.SentAt) > outageLasts-time.Minute {
			w.saw(outageMet)
		}
	}
	w.aws.Heal()
	w.calm = true
	w.note("faults stop")
}

// finishWork lets the queues empty with no help from a sweep.
func (w *world) finishWork() {
	w.stack.Sweeping = false
	w.stack.Run(3 * time.Minute) // instances finish what they were doing
	w.drainQueues()
}

func (w *world) drainQueues() {
	if !w.stack.Settle(30 * time.Minute) {
		w.violate(converges, "the stack is still busy after 30 minutes without a fault")
	}
}

func (w *world) sweepTwice() {
	for _, warned := range w.warnings {
		w.stack.Run(warned.at.Add(warningLasts + time.Second).Sub(w.now()))
	}
	w.sweep()
	w.sweep()
	w.drainQueues()
}

// sweep runs one, and lets the time pass until the next would be due.
func (w *world) sweep() {
	w.note("sweep")
	if _, err := w.stack.Replay(settings.Sweep, []byte("{}")); err != nil {
		w.violate(converges, "a sweep failed with no fault: %v", err)
	}
	w.stack.Run(w.stack.Settings.SweepInterval.Duration)
}
