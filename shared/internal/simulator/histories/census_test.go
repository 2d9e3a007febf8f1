package histories

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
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
	contested
	tooFewHealthy
	strangerKept
	membershipWhileInvalid
	addressReused
	pendingRead
	targetRefused
	tagsWithheld
	tableEmptied
	pauseCaughtUp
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

	listenerSlipRead
	selectorSlipRead
	slipReadLate
	staleForLong
	staleStopped
	callDenied
	certificateRefused
	becameRedirect
	heldFailingOpen
	heldInBlip
	heldByPace
	heldByStrict
	listenerKept
	lostToDrain
	lostToForce
	lostToRemoval
	lostToMinHealthy
	outageReported
	authenticationKept
	additionKeptListener
	additionForced

	canaryAdmitted
	canaryHeld
	shareYielded
	yieldedBeforeDrain
	replacedUnattended
	namedReplacementHeld
	ownAndNamedSwapped
	groupLingered
	ruleUnparked
	ruleStayedParked
	ruleMoved
	ruleHeld
	forwardRedirected
	redirectHeld
	maintenanceEnded
	pageHeld
	madeSticky
	certificateAdded
	certificateRemoved
	listenerAttributeRestored
	settingsApart
	matchedAny
	portsFromTag
	portsUnreadable
	failoverRestored
	closedAsDeclared
	mixRefused
	leftUnchecked
	priorityTaken
	keptForTheirs
	driftRepaired
	routeReplyLost
	routeKilled
	routeReadStale
	routesForgotten
	siteDeleted
	siteConverged
	routedByForce
	lostToRepair
	lostToRuleEdit
	lostToClosing
	lostToLastDrain
	situations
)

// The situations from these on are those of the histories of slips, and of routing.
const (
	firstOfSlips   = listenerSlipRead
	firstOfRouting = canaryAdmitted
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
	contested:              "a repair was contested",
	tooFewHealthy:          "a group was reported to have too few healthy targets",
	strangerKept:           "a stranger's target stayed",
	membershipWhileInvalid: "targets changed under an invalid declaration",
	addressReused:          "a registered address passed to another instance",
	pendingRead:            "an instance was read as pending",
	tagsWithheld:           "a new resource was shown without its tags",
	targetRefused:          "ELB refused a target",
	tableEmptied:           "the table was emptied",
	pauseCaughtUp:          "a write followed the end of a pause at once",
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

	listenerSlipRead:     "a pass read a slip that left out a serving listener",
	selectorSlipRead:     "a pass read a slip that left out a selector's key",
	slipReadLate:         "a stale read showed a slip that had been undone",
	staleForLong:         "a read was more than 30 s stale",
	staleStopped:         "a stale read called a running instance stopped",
	callDenied:           "a call was denied",
	certificateRefused:   "ELB refused a certificate that was not issued",
	becameRedirect:       "a listener that answered became a redirect",
	heldFailingOpen:      "targets that answered by failing open were held",
	heldInBlip:           "a hold stood while health checks failed",
	heldByPace:           "the pace held a large fleet",
	heldByStrict:         "a hold stood under strict",
	listenerKept:         "a listener stayed although its tag had gone",
	lostToDrain:          "a drain lost requests",
	lostToForce:          "force lost requests",
	lostToRemoval:        "a listener that was removed for good lost requests",
	lostToMinHealthy:     "min-healthy=0 lost requests",
	outageReported:       "an outage of 15 minutes had a standing problem",
	authenticationKept:   "somebody's authentication action outlived a change of its listener",
	additionKeptListener: "somebody's addition kept a listener whose tag had gone",
	additionForced:       "force destroyed somebody's addition",

	canaryAdmitted:            "a group got its share after it was checked at weight 0",
	canaryHeld:                "a group stayed without its share",
	shareYielded:              "an emptied group gave up its share",
	yieldedBeforeDrain:        "a group gave up its share before its last target left",
	replacedUnattended:        "replace=auto replaced a group",
	namedReplacementHeld:      "a replacement without replace=auto stayed held",
	ownAndNamedSwapped:        "a listener's own group and a named one replaced each other",
	groupLingered:             "a group that had served was deleted where changes spread slowly",
	ruleUnparked:              "a parked rule came into force",
	ruleStayedParked:          "a rule stayed parked",
	ruleMoved:                 "a rule went after a new one had taken its requests",
	ruleHeld:                  "a rule stayed although its tag had gone",
	forwardRedirected:         "a forward became a redirect",
	redirectHeld:              "a redirect stayed held",
	maintenanceEnded:          "a maintenance page ended",
	pageHeld:                  "a page or a redirect stayed for want of a healthy group",
	madeSticky:                "an action became sticky",
	certificateAdded:          "an extra certificate was added",
	certificateRemoved:        "an extra certificate was removed beside somebody's addition",
	listenerAttributeRestored: "a listener attribute got its earlier value back",
	settingsApart:             "a route followed settings in tags of their own",
	matchedAny:                "match-any selected an instance",
	portsFromTag:              "an instance was registered on the ports in its tag",
	portsUnreadable:           "an instance's ports were reported as unreadable",
	failoverRestored:          "an NLB's group got its DNS failover back",
	closedAsDeclared:          "a declared weight of 0 closed an NLB's connections",
	mixRefused:                "an NLB refused to mix two groups",
	leftUnchecked:             "an NLB did not check a group at weight 0",
	priorityTaken:             "a declared priority was somebody else's",
	keptForTheirs:             "somebody's rule or certificate kept a listener",
	driftRepaired:             "a route that somebody had changed was repaired",
	routeReplyLost:            "a route was written and the reply was lost",
	routeKilled:               "a function was killed at the write of a route",
	routeReadStale:            "a read of routes was stale",
	routesForgotten:           "the table was emptied while routes changed",
	siteDeleted:               "a load balancer that routes was deleted",
	siteConverged:             "three edits or more ended with no problem",
	routedByForce:             "force lost requests, or sent them to an unchecked group",
	lostToRepair:              "a repair of drift lost requests",
	lostToRuleEdit:            "requests were lost in a place to which an edit of rules sent them",
	lostToClosing:             "a listener that routes was removed, and lost requests",
	lostToLastDrain:           "a drain lost requests that no other group could take",
}

func (w *world) saw(s situation) { w.seen[s] = true }

func (w *world) sawIf(s situation, arose bool) { w.seen[s] = w.seen[s] || arose }

func (w *world) countFault(c *awssim.Call) {
	switch {
	case c.Fault == awssim.Stale && c.Applied && !c.Write:
		w.saw(staleRead)
		w.sawIf(staleForLong, w.now().Sub(c.AsOf) > 30*time.Second)
	case c.Fault == awssim.Denied:
		w.saw(callDenied)
	case c.ErrorCode == "UnsupportedCertificate":
		w.saw(certificateRefused)
	case c.Fault == awssim.Partial && strings.Contains(c.Operation, "Batch"):
		w.saw(partialBatch)
	case c.Applied && c.ErrorCode != "" && c.Is("elb-writes"):
		w.saw(writeReplyLost)
	case c.ErrorCode == "InvalidTarget":
		w.saw(targetRefused)
	case c.TagsWithheld:
		w.saw(tagsWithheld)
	case c.ErrorCode == "Timeout":
		w.saw(callTimedOut)
	case c.Fault == awssim.Throttle:
		w.saw(callThrottled)
	}
}

func (w *world) countSlipRead(p *pass, c *awssim.Call) {
	if c.Operation != "DescribeTags" || p.tagRead == nil || !p.r.versions[p.tags].brief || !p.tagRead.binds() {
		return
	}
	w.sawIf(slipReadLate, p.tags < len(p.r.versions)-1 && !p.r.latest().brief)
	w.sawIf(selectorSlipRead, p.tagRead.Env == "" && p.r.lingers(hasEnv))
	for _, l := range w.aws.Listeners(p.r.arn) {
		w.sawIf(listenerSlipRead, !p.tagRead.declares(l.Port) && w.answers(l))
	}
}

func (w *world) answers(l awssim.Listener) bool {
	return w.traffic.Share(awssim.Endpoint{Balancer: l.Balancer, Port: l.Port}) > 0
}

// countHolds looks at what elbsync keeps in a history of slips although the tags no longer ask for it.
func (w *world) countHolds() {
	if !w.Slips {
		return
	}
	r := w.slots[0]
	d := r.latest().declaration
	if !d.binds() || w.now().Sub(r.latest().since) < 2*grace {
		return
	}
	for _, l := range w.aws.Listeners(r.arn) {
		kept := !d.declares(l.Port) && w.answers(l)
		w.sawIf(listenerKept, kept && len(additionsOn(l)) == 0)
		w.sawIf(additionKeptListener, kept && len(additionsOn(l)) > 0)
		w.sawIf(heldByStrict, kept && d.Strict)
		w.sawIf(becameRedirect, l.Group == "" && w.answers(l) && r.versions[0].declares(l.Port) && r.versions[0].Listeners[l.Port].RedirectTo == 0)
	}
	for _, in := range w.pools(r) {
		wanted := d.wanted(in, w.aws.Instances(), func(awssim.Instance) bool { return false })
		carriers := w.carriers(in, w.aws.Targets(in.arn))
		if d.outgoing(in) || !slices.ContainsFunc(carriers, func(t awssim.Target) bool { return !wanted[t.TargetID] }) ||
			!w.stands(r, api.RemovalHeld) {
			continue
		}
		w.sawIf(heldInBlip, w.blip)
		w.sawIf(heldFailingOpen, !w.blip && !anyHealthy(carriers))
		w.sawIf(heldByPace, len(carriers) >= largeFleet && len(healthyOf(carriers, wanted)) >= d.MinHealthy)
	}
}

// A census counts the histories in which each situation occurred.
type census struct {
	from, to  situation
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
	for s := c.from; s < c.to; s++ {
		fmt.Fprintf(&b, "%7d  %s\n", c.counts[s], situationNames[s])
	}
	return b.String()
}
