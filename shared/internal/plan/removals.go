package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// removalCause is why a target is not wanted, from the most certain cause to the least.
type removalCause int

const (
	// excluded is a stopped, terminated, drained or Spot-warned instance.
	excluded removalCause = iota
	// deselected is a target that the declaration no longer asks for. It may be serving well.
	deselected
	// unseen is an instance that EC2 does not know, too soon after it was seen running to believe that.
	unseen
	// starting is a pending instance. Its running event will decide.
	starting
)

func (p *TargetPlan) causeOf(row model.Row) removalCause {
	switch reason, _ := exclusionReason(p.Fleet, row.Instance); {
	case reason == api.NotFound && instanceLag.MayHide(row.Since, p.Fleet.ReadAt):
		return unseen
	case reason == api.NotFound, reason == "":
		return deselected
	case p.Fleet.Instances[row.Instance].State == model.Pending:
		return starting
	}
	return excluded
}

// planRemovals makes before it breaks: a serving target that is merely deselected stays until enough wanted ones serve.
func (p *TargetPlan) planRemovals() {
	counts := sync.OnceValue(p.countWanted)
	var waiting, held heldTargets
	for _, target := range slices.SortedFunc(maps.Keys(p.unwanted), compareTargets) {
		// Rows share a target when an address was reused. The most cautious of them decides.
		rows := p.unwanted[target]
		row := slices.MaxFunc(rows, func(a, b model.Row) int { return int(p.causeOf(a) - p.causeOf(b)) })
		cause, health, uncertain := p.causeOf(row), p.Health[target], p.ownershipUncertain(rows)
		needs := Scope{
			AllInstances: cause != excluded || p.Group.TargetType == model.TargetIP, // Another may hold the address now.
			TargetHealth: cause != excluded || uncertain,
		}
		switch {
		case cause == starting:
			p.track(row)
		case p.Scope.With(needs) != p.Scope:
			p.NeedsScope = p.NeedsScope.With(needs)
		case uncertain && p.reusedByOther(health):
			p.Forget = append(p.Forget, rows...)
		case uncertain && mayServe(health):
			waiting.add(target, "its instance went while the group was not switched on, so it may be somebody else's")
		default:
			p.TrustsEntry = p.TrustsEntry || cause != excluded
			switch why, endsByItself := p.holdReason(row, cause, counts); {
			case why == "":
				p.Deregister, p.Reverses = append(p.Deregister, rows...), p.Reverses || p.reverses(row)
			case endsByItself:
				waiting.add(target, why)
				p.track(row)
			default:
				held.add(target, why)
				p.track(row)
			}
		}
	}
	if waiting.why != "" {
		p.Waiting = waiting.String()
		p.Skipped = append(p.Skipped, api.Finding{Resource: p.Group.Ref(), Reason: api.RemovalHeld, Message: p.Waiting})
	}
	if held.why != "" {
		p.Problems = append(p.Problems, NewProblem(p.Group.Ref(), api.RemovalHeld, "",
			"%s; check the selector and the port, or replay with force", held))
	}
}

// holdReason says why the row's target must stay for now, or returns "".
func (p *TargetPlan) holdReason(
	row model.Row, cause removalCause, counts func() map[string]healthCount,
) (why string, endsByItself bool) {
	switch health := p.Health[row.Target]; {
	case cause == excluded:
		return "", false
	case p.Declaration != nil && !matchesTags(p.Entry, *p.Declaration):
		return "the tags have changed, and reconcile has yet to read them", true
	case p.forces(row):
		return "", false
	case cause == unseen && mayServe(health):
		return "EC2 does not show its instance yet", true
	case !health.Serving():
		return "", false
	}
	group, own, minHealthy := counts()[wholeGroup], counts()[row.Instance], p.Group.Members.MinHealthy
	endsByItself = group.healthy+group.initial >= minHealthy && own.healthy+own.initial == own.all
	switch {
	case own.healthy < own.all:
		why = row.Instance + " is not healthy on its new port or address"
	case group.healthy < minHealthy:
		why = fmt.Sprintf("%d wanted targets are healthy, and min-healthy is %d", group.healthy, minHealthy)
	case group.initial > 0:
		why = "new targets are still being checked"
	}
	return why, endsByItself
}

// forces tells whether force applies to the row. Nobody means to force an earlier declaration than the one in the tags.
func (p *TargetPlan) forces(row model.Row) bool {
	named := len(p.Instances) == 0 || slices.Contains(p.Instances, row.Instance)
	return p.Force && named && (p.Declaration == nil || p.Declaration.Valid())
}

func mayServe(health model.Health) bool { return health.Serving() || health.State == model.Initial }

// track enters a target that stays for now in the ledger, so that the events of its instance find it.
// The row is not Present, so that the call is still made if the instance comes to be wanted.
func (p *TargetPlan) track(row model.Row) {
	if row.Instance != "" && (row.State == "" || p.predatesReenable(row)) {
		p.Adopt = append(p.Adopt, p.newRow(row.Target, row.Instance, cmp.Or(row.State, model.Adding)))
	}
}

func (p *TargetPlan) reverses(row model.Row) bool {
	if !InstanceTagLag.MayHide(row.Since, p.Fleet.ReadAt) || slices.Contains(p.Instances, row.Instance) {
		return false
	}
	reason := Evaluate(p.Entry, p.Group.Members.Selector, p.Fleet, row.Instance).Reason
	return reason == api.Drained || reason == api.TagMismatch
}

// healthCount counts wanted targets. Those that are about to be registered count as initial.
type healthCount struct{ all, healthy, initial int }

const wholeGroup = "*"

// countWanted returns the count for each instance, and for the wholeGroup.
func (p *TargetPlan) countWanted() map[string]healthCount {
	joining := make(map[model.Target]bool, len(p.Register))
	for _, row := range p.Register {
		joining[row.Target] = !p.Refused[row.Target]
	}
	counts := make(map[string]healthCount, len(p.wanted))
	for target, instance := range p.wanted {
		for _, key := range [...]string{instance, wholeGroup} {
			count := counts[key]
			count.all++
			switch state := p.Health[target].State; {
			case joining[target], state == model.Initial, state == model.Unavailable:
				count.initial++
			case state == model.Healthy:
				count.healthy++
			}
			counts[key] = count
		}
	}
	return counts
}

// heldTargets gathers targets into one message, with the reason of the first.
type heldTargets struct {
	targets []string
	why     string
}

func (h *heldTargets) add(target model.Target, why string) {
	h.targets, h.why = append(h.targets, target.String()), cmp.Or(h.why, why)
}

func (h heldTargets) String() string {
	const shown = 5
	list := strings.Join(h.targets[:min(len(h.targets), shown)], ", ")
	if more := len(h.targets) - shown; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Sprintf("keeping %s in service: %s", list, h.why)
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
