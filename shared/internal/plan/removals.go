package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// removalCause is why a target is not wanted, from the most certain cause to the least.
type removalCause int

const (
	// excluded is an instance that is terminated, drained, Spot-warned or not in service, or one that an event says has stopped.
	excluded removalCause = iota
	// readAsStopped is an instance that only a read says has stopped.
	readAsStopped
	drainedUnderStrict
	// deselected is a target that the declaration no longer asks for. It may be serving well.
	deselected
	// unseen is an instance that EC2 does not know, too soon after it was seen running to believe that.
	unseen
	// starting is a pending instance, or one that Auto Scaling does not list yet. Its running event will decide.
	starting
)

func (p *TargetPlan) causeOf(row model.Row) removalCause {
	state := p.Fleet.Instances[row.Instance].State
	// An event from before the target was registered is about an earlier stop.
	announcedAt, announced := p.AnnouncedDown[row.Instance]
	announced = announced && (announcedAt.IsZero() || eventTimeLag.MayHide(announcedAt, row.Since))
	_, taken := exclusionOf(p.Fleet, row.Instance, api.SpotWarned, api.NotInService)
	switch reason, _ := exclusionReason(p.Fleet, row.Instance); {
	case reason == api.NotFound && instanceLag.MayHide(row.Since, p.Fleet.ReadAt):
		return unseen
	case reason == api.NotFound, reason == "":
		return deselected
	case state == model.Pending, reason == api.NotInService && !taken:
		return starting
	case !announced && (state == model.Stopping || state == model.Stopped): // No stale read shows a termination.
		return readAsStopped
	case reason == api.Drained && p.Group.Members.Strict && !taken:
		return drainedUnderStrict
	}
	return excluded
}

// planRemovals puts each unwanted target to the guard, and tells whether any was kept.
func (p *TargetPlan) planRemovals() (keptAny bool) {
	removals := p.decidableRemovals()
	p.pace(removals)
	var waiting, held keptTargets
	for _, r := range removals {
		// A wait that has begun runs to its end, although the group is no longer weighted once its share has moved.
		if r.verdict.goes() && (p.isLast(r) || !r.GivingWaySince.IsZero()) {
			if r.verdict, p.runsOut = guard(r, p.forces(r.Row), givesWayFirst), true; r.verdict.waits() {
				p.givingWay = append(p.givingWay, r.Row)
			}
		}
		switch {
		case r.verdict.waits():
			waiting.add(r)
		case !r.verdict.goes():
			held.add(r)
		case r.State == "" && !p.repairs(DeregisterKey(p.Group.Name), r.Target):
		default:
			for i := range r.rows {
				if r.cause >= deselected {
					r.rows[i].RemovingSince = cmp.Or(r.RemovingSince, p.Fleet.ReadAt)
					p.noteBeforeAdditions(r.rows[i])
				}
			}
			p.Deregister, p.Reverses = append(p.Deregister, r.rows...), p.Reverses || p.reverses(r.Row)
		}
	}
	if v := waiting.verdict(); !v.goes() {
		p.await(DeregisterKey(p.Group.Name), v)
		p.Skipped = append(p.Skipped, api.Finding{Resource: p.Group.Ref(), Reason: api.RemovalHeld, Message: v.why})
	}
	if v := held.verdict(); !v.goes() {
		if p.Force && p.lacksAdditions() {
			v.why += ". Force was set aside, because some wanted targets could not be added; mend that, or drain these instances"
		}
		p.Problems = append(p.Problems, NewProblem(p.Group.Ref(), v.reason, "", "%s", v.why))
	}
	return len(waiting)+len(held) > 0
}

// decidableRemovals returns the unwanted targets of which enough has been read, each with its verdict.
func (p *TargetPlan) decidableRemovals() (removals []removal) {
	for _, target := range slices.SortedFunc(maps.Keys(p.unwanted), compareTargets) {
		r := removal{TargetPlan: p, rows: p.unwanted[target]}
		r.Row = slices.MaxFunc(r.rows, func(a, b model.Row) int { return int(p.causeOf(a) - p.causeOf(b)) })
		r.cause = p.causeOf(r.Row)
		health, uncertain := p.Health[target], p.ownershipUncertain(r.rows)
		needs := Scope{
			// Another may hold the address now, and only all of them tell whether a weighted group has run out.
			AllInstances: r.cause > readAsStopped || p.Group.TargetType == model.TargetIP || p.Group.Weighted,
			TargetHealth: r.cause != excluded || uncertain,
		}
		switch {
		case r.cause == starting, r.cause == deselected && p.HealthErr != nil && !uncertain:
			p.track(r)
		case p.Scope.With(needs) != p.Scope:
			p.NeedsScope = p.NeedsScope.With(needs)
		case uncertain && p.reusedByOther(health) && !p.selectorMayChange():
			p.Forget, p.TrustsEntry = append(p.Forget, r.rows...), true
		case uncertain && mayServe(health):
			r.verdict = waitFor("its instance went while the group was not switched on, so it may be somebody else's")
			r.uncertain = true
			removals = append(removals, r)
		default:
			p.TrustsEntry = p.TrustsEntry || r.cause >= deselected
			r.verdict = r.guard()
			removals = append(removals, r)
		}
	}
	return removals
}

// track stores what the guard has to remember of a target that stays for now, so that its instance's events find it.
// A new row is not Present, so that the call is still made if the instance comes to be wanted.
func (p *TargetPlan) track(r removal) {
	if r.Instance == "" || r.uncertain {
		return
	}
	row := r.Row
	if row.State == "" || p.predatesReenable(row) {
		row.State, row.Since = cmp.Or(row.State, model.Adding), p.Fleet.ReadAt
	}
	row.StoppedSince = lo.Ternary(r.cause == readAsStopped, cmp.Or(row.StoppedSince, p.Fleet.ReadAt), time.Time{})
	if row.GivingWaySince = (time.Time{}); slices.Contains(p.givingWay, r.Row) {
		row.GivingWaySince = r.handoverStart()
	}
	// Without its health, a target may be carrying traffic, and must not seem newer than those added meanwhile.
	if r.cause != readAsStopped && r.cause != starting && (r.keepsTraffic() || p.HealthErr != nil || slices.Contains(p.givingWay, r.Row)) {
		row.UnwantedSince = r.unwantedSince()
	}
	if row != r.Row {
		p.Adopt = append(p.Adopt, row)
	}
}

// noteBeforeAdditions stores since when a target has been unwanted. If the function dies after the additions,
// the next pass must not take the new targets for ones that were there before.
func (p *TargetPlan) noteBeforeAdditions(row model.Row) {
	if len(p.Register) > 0 && (row.State == model.Present || row.State == model.Adding) {
		row.LeftAt = time.Time{}
		p.Adopt = append(p.Adopt, row)
	}
}

func (p *TargetPlan) reverses(row model.Row) bool {
	if !InstanceTagLag.MayHide(row.Since, p.Fleet.ReadAt) || slices.Contains(p.Instances, row.Instance) {
		return false
	}
	reason := Evaluate(p.Entry, p.Group.Members.Selector, p.Fleet, row.Instance).Reason
	return reason == api.Drained || reason == api.TagMismatch
}

// keptTargets gathers targets into one verdict, with the reason of the first.
type keptTargets []removal

func (k *keptTargets) add(r removal) {
	r.track(r)
	*k = append(*k, r)
}

func (k keptTargets) verdict() verdict {
	const shown = 5
	if len(k) == 0 {
		return verdict{}
	}
	list := strings.Join(lo.Map(k[:min(len(k), shown)], func(r removal, _ int) string { return r.String() }), ", ")
	if more := len(k) - shown; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	v := k[0].verdict
	v.why = fmt.Sprintf("keeping %s in service: %s", list, v.why)
	v.until = lo.EarliestBy(k, func(r removal) time.Time { return r.verdict.until }).verdict.until
	return v
}

// Departures returns the rows of Deregister whose instances cannot serve, or must not. No addition can change that,
// so they go first. Whether the other rows go can depend on how the additions went.
func (p *TargetPlan) Departures() []model.Row {
	dependent := map[model.Target]bool{}
	for _, row := range p.Deregister {
		dependent[row.Target] = dependent[row.Target] || p.causeOf(row) > readAsStopped
	}
	return lo.Reject(p.Deregister, func(row model.Row, _ int) bool { return dependent[row.Target] })
}

// Absent tells whether a target that ELB would not deregister is not registered to begin with.
func (p *TargetPlan) Absent(row model.Row) bool {
	if p.Scope.TargetHealth {
		return !p.Health[row.Target].Registered()
	}
	return row.ID == row.Instance && p.Fleet.Instances[row.Instance].State == model.Terminated
}

// While a user's IP group is off or observed, its owner keeps it by hand, and an address in the ledger
// can pass to a stranger. ELB does not say who registered a target, so only the target's health can tell.

// reenables tells whether the mode switches a user's IP group back on.
func reenables(entry model.CatalogEntry, mode api.Mode) bool {
	shared := slices.ContainsFunc(entry.Groups, func(g model.CatalogGroup) bool { return sharesAddresses(entry, g) })
	return shared && mode == api.ModeSync && entry.Mode != api.ModeSync
}

func sharesAddresses(entry model.CatalogEntry, group model.CatalogGroup) bool {
	return !entry.OwnsGroups() && group.TargetType == model.TargetIP
}

// predatesReenable tells whether no pass has seen the row's instance since the group was switched back on.
func (p *TargetPlan) predatesReenable(row model.Row) bool {
	return row.Since.Before(p.Entry.ReenabledAt)
}

// ownershipUncertain tells whether the target of these rows may be a stranger's by now.
func (p *TargetPlan) ownershipUncertain(rows []model.Row) bool {
	seenSince := slices.ContainsFunc(rows, func(row model.Row) bool { return !p.predatesReenable(row) })
	watched := p.Entry.Mode == api.ModeSync && seenSince
	return sharesAddresses(p.Entry, p.Group) && !watched && p.instanceOf()[rows[0].ID] == ""
}

// reusedByOther tells whether such a target has stayed healthy for too long to be an instance that has gone.
func (p *TargetPlan) reusedByOther(health model.Health) bool {
	return health.Serving() && (p.Entry.Mode != api.ModeSync || !healthLag.MayHide(p.Entry.ReenabledAt, p.Fleet.ReadAt))
}

// selectorMayChange tells whether the tags have a valid edit that is not in force yet. Its selector may find the address's holder.
func (p *TargetPlan) selectorMayChange() bool { return p.tagsChanged() && p.Declaration.Valid() }
