package plan

import (
	"time"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// Op is what a step does. Only the types in this file implement it. A nil Op has nothing to do.
type Op interface{ isOp() }

// op makes a type an Op.
type op struct{}

func (op) isOp() {}

// groupOp is an operation on the target group of this name.
type groupOp struct {
	op
	Name, Detail string
	Want         model.Group
}

// listenerOp is an operation on the default action or a rule of one listener. Have has no ARN if there is no listener yet.
type listenerOp struct {
	op
	model.Place
	Have model.LiveListener
	Want model.Listener
	// Rule is what was read in the place. From is the route that it is taken to have, and Route the one that it gets.
	Rule        model.LiveRule
	From, Route model.Route
	// Rewrites is set when Route is to be written although the read shows it.
	Rewrites bool
	steered  bool
	// Group is the name of the listener's own group. Replaces names ours that loses its traffic to that in one call, if any.
	Group, Replaces, Detail string
}

// additionOp is an operation on what a listener has besides its actions. The guard fills in ListenerARN.
type additionOp struct {
	op
	Port        int32
	ListenerARN string
	Certificate string
	Want        map[string]string
}

// findingOp is an operation that changes nothing, and only tells why.
type findingOp struct {
	op
	model.Problem
}

// The operations.
type (
	// CreateGroup creates a target group, and then checks that ELB did not return somebody else's.
	CreateGroup groupOp
	// SetHealthCheck gives a target group its desired health check.
	SetHealthCheck groupOp
	// SyncAttributes reads a group's attributes, which a new group has only by then, and carries out Attributes.
	SyncAttributes groupOp
	// DeleteGroup deletes a target group, and forgets it.
	DeleteGroup groupOp
	// SetListener creates or modifies a listener.
	SetListener listenerOp
	// DeleteListener deletes a listener.
	DeleteListener listenerOp
	// SetRule creates or modifies a rule.
	SetRule listenerOp
	// DeleteRule deletes a rule.
	DeleteRule listenerOp
	// AddCertificate stores that an extra certificate is ours, and adds it.
	AddCertificate additionOp
	// RemoveCertificate removes an extra certificate, and forgets it.
	RemoveCertificate additionOp
	// SyncListenerAttributes reads a listener's attributes, and carries out Attributes.
	SyncListenerAttributes additionOp

	// Steer moves the traffic of a place as far as health allows. The guard turns it into a Reroute.
	Steer struct {
		op
		model.Place
	}
	// Park keeps a listener's parked rule. The guard turns it into a Reroute.
	Park struct {
		op
		Port int32
		last bool
	}
	// RestoreFailover is a SyncAttributes that runs only if the group has been given traffic.
	RestoreFailover groupOp
	// SuspendFailover is one that runs only if the group has just lost its traffic.
	SuspendFailover groupOp
	// SuspendOldFailover is an AddAttributes that runs only if the group is still in an action without a share.
	SuspendOldFailover groupOp
	// AddAttributes is one that leaves the attributes which were declared before as they are.
	AddAttributes groupOp
	// Reroute stores what a steered place is to have, makes the Write that gives it that, if one is needed, and Then goes on.
	Reroute struct {
		op
		model.Place
		Write, Then Op
		// Attaches names the groups that the write adds at weight 0, which ELB may refuse to mix with the others.
		Attaches []string
		memory   model.RouteMemory
		leavers  map[string]model.GroupRecord
		// upkeep marks one that only looks after the present route.
		upkeep bool
	}
	// InTurn carries out several operations for one step.
	InTurn struct {
		op
		Ops []Op
	}

	// SyncTargets reads instances and targets, and carries out Targets for each of the groups that still exists.
	SyncTargets struct {
		op
		Groups []string
		TargetOptions
	}
	// RepairTargets is SyncTargets by the catalog alone. It leaves the work to a full pass if the catalog is behind the tags.
	RepairTargets SyncTargets
	// ReviewResource carries out Review.
	ReviewResource struct{ op }
	// StartReadiness starts a readiness run.
	StartReadiness struct{ op }
	// ConfirmDeleted reads a resource that ELB did not know a second time, and succeeds if it is still unknown.
	ConfirmDeleted struct {
		op
		// TooSoon is set when even two such reads would prove nothing yet.
		TooSoon bool
	}

	// SaveGroupRecords stores the names of groups before they exist, so that a crash cannot leak one.
	SaveGroupRecords struct {
		op
		Records map[string]model.GroupRecord
	}
	// SaveEntry stores the catalog entry. Groups that have just been created get their ARNs.
	SaveEntry struct {
		op
		Entry      model.CatalogEntry
		UntaggedAt time.Time
	}
	// Purge deletes all that is stored of the resource.
	Purge struct{ op }
	// ResetRecreatedClassic is a Purge that keeps the rows of the new Classic load balancer.
	ResetRecreatedClassic struct{ op }

	// Blocked passes a step over, because something that it needs has not come about. Another step reports why.
	Blocked struct{ op }
	// Skip reports that something was left out. Unlike the next two, it counts as a success.
	Skip findingOp
	// Hold reports a problem that stands until someone acts.
	Hold findingOp
	// Wait asks for another pass: at Until, or else soon.
	Wait struct {
		op
		Resource, Message string
		Until             time.Time
		// Bounded is set if it ends or becomes a hold by a deadline of its own.
		Bounded bool
		// Woken is set if whatever ends the wait also asks for a pass, so that no message has to come back for it.
		Woken bool
		// Postponed is the operation that will follow by itself, if there is one. A dry run lists it.
		Postponed Op
	}
)
