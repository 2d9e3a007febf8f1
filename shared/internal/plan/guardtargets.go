package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file has the guard's rules for targets, apart from the pace.

// removal is a target that is not wanted.
type removal struct {
	*TargetPlan
	// Row is the most cautious of the rows, which share a target when an address was reused.
	model.Row
	rows    []model.Row
	cause   removalCause
	verdict verdict
	// uncertain is set when the target may be a stranger's by now.
	uncertain bool
}

func (r removal) guard() verdict {
	return guard(r, r.forces(r.Row),
		confirmsStop, drainsUnlessStrict, followsCurrentTags, awaitsUnseen, awaitsOwnNewTarget, awaitsMinHealthy, awaitsChecks)
}

// forces tells whether force applies to the row. Nobody means to force an earlier declaration than
// the one in the tags, or to have targets removed when those that were to follow them could not be added.
func (p *TargetPlan) forces(row model.Row) bool {
	named := len(p.Instances) == 0 || slices.Contains(p.Instances, row.Instance)
	return p.Force && named && (p.Declaration == nil || p.Declaration.Valid()) && !p.lacksAdditions()
}

func (p *TargetPlan) lacksAdditions() bool { return p.AdditionsFailed || p.lacksAddresses }

// confirmsStop is for a read that may date from before the instance was started.
func confirmsStop(r removal) verdict {
	until := cmp.Or(r.StoppedSince, r.Fleet.ReadAt).Add(time.Duration(ChangeLag))
	if r.cause != readAsStopped || !r.Health[r.Target].Serving() || !r.Fleet.ReadAt.Before(until) {
		return verdict{}
	}
	return waitUntil(until, "ELB calls it healthy, and only one read says that its instance is stopped")
}

func drainsUnlessStrict(r removal) verdict {
	if r.cause != drainedUnderStrict || !r.keepsTraffic() {
		return verdict{}
	}
	v := r.tooFewWanted()
	if !v.goes() {
		v.why = fmt.Sprintf("it is drained, but %s is strict and %s", api.TagGuard, v.why)
	}
	return withCure(v, "remove the drain tag, add a healthy instance, or replay with force")
}

func followsCurrentTags(r removal) verdict {
	if r.cause < deselected || !r.tagsChanged() {
		return verdict{}
	}
	return waitUntil(r.GraceEnds, "the tags have changed, and are not in force yet").evenWithForce()
}

// tagsChanged tells whether the tags were read, and are not those that the catalog entry follows.
func (p *TargetPlan) tagsChanged() bool {
	return p.Declaration != nil && !matchesTags(p.Entry, *p.Declaration)
}

func awaitsUnseen(r removal) verdict {
	if r.cause != unseen || !mayServe(r.Health[r.Target]) {
		return verdict{}
	}
	return waitFor("EC2 does not show its instance yet")
}

const checkSelector = "check the selector and the port, or replay with force"

// awaitsOwnNewTarget is for an instance that is still wanted, on another port or address. Failing open proves
// nothing of a new target. It is enough only for one that is no newer, as when a mistyped port is put right.
func awaitsOwnNewTarget(r removal) verdict {
	own := r.counts()[r.Instance]
	if !r.isDeselectedAndServes() || own.all == 0 {
		return verdict{}
	}
	port, serving := r.Group.HealthPort, own.carrying(r.registeredAt().Add(time.Nanosecond))
	switch {
	case serving < own.all && serving+own.undecided() >= own.all:
		return waitFor("%s is not healthy on its new port or address", r.Instance)
	case serving < own.all && r.registeredAt().IsZero():
		return holdAs(api.RemovalHeld, "%s is not healthy on its new port or address, and elbsync has no record of registering this one; "+
			"deregister it if it is wrong, or else %s", r.Instance, checkSelector)
	case serving < own.all:
		return holdAs(api.RemovalHeld, "%s is not healthy on its new port or address; %s", r.Instance, checkSelector)
	case r.Group.Members.Strict && port != 0 && own.hasNewPortOtherThan(port, r.Row):
		return holdAs(api.RemovalHeld, "%s is strict, and the health check of port %d cannot confirm the new port; "+
			"undo the edit, or replay with force", api.TagGuard, port)
	}
	return verdict{}
}

func awaitsMinHealthy(r removal) verdict {
	if !r.isDeselectedAndServes() {
		return verdict{}
	}
	return withCure(r.tooFewWanted(), checkSelector)
}

func awaitsChecks(r removal) verdict {
	if !r.isDeselectedAndServes() || r.counts()[wholeGroup].initial == 0 || r.Group.Members.MinHealthy == 0 {
		return verdict{}
	}
	return waitFor("new targets are still being checked")
}

func (r removal) tooFewWanted() verdict {
	group, minHealthy := r.counts()[wholeGroup], r.Group.Members.MinHealthy
	serving := group.carrying(r.unwantedSince())
	if serving >= minHealthy {
		return verdict{}
	}
	reason := lo.Ternary(serving+group.undecided() >= minHealthy, api.Waiting, api.RemovalHeld)
	tooNew := lo.Ternary(group.doubtful > 0, fmt.Sprintf(", not counting %d that elbsync has known for less than 30 s", group.doubtful), "")
	return holdAs(reason, "%d wanted targets are healthy, and min-healthy is %d%s", serving, minHealthy, tooNew)
}

// registeredAt is zero for a target that was already unwanted when it entered the ledger, because that may be of any age.
func (r removal) registeredAt() time.Time {
	return lo.Ternary(r.unwantedSince().After(r.Since), r.Since, time.Time{})
}

func (r removal) unwantedSince() time.Time {
	return cmp.Or(r.UnwantedSince, r.RemovingSince, r.Fleet.ReadAt)
}

func (r removal) isDeselectedAndServes() bool { return r.cause >= deselected && r.keepsTraffic() }

// keepsTraffic also holds for a target that was kept before and has lost its health since,
// because that may be a blip, and nothing would put the target back. In a spare group, which ELB never checks, that hold could not end.
func (r removal) keepsTraffic() bool {
	wasKept := !r.UnwantedSince.IsZero() && r.State != model.Left && r.Health[r.Target].Registered()
	return r.carriesTraffic(r.Target, r.Instance) || wasKept && r.runs(r.Instance) && !slices.Contains(r.Spare, r.Group.Name)
}

func (p *TargetPlan) carriesTraffic(target model.Target, instance string) bool {
	health := p.Health[target]
	return health.Serving() || health.State == model.Unhealthy && p.failsOpen() && p.runs(instance)
}

func (p *TargetPlan) runs(instance string) bool {
	return p.Fleet.Instances[instance].State == model.Running
}

func mayServe(health model.Health) bool { return health.Serving() || health.State == model.Initial }
