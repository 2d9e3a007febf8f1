package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// planAdditions registers each wanted target, or only enters it in the ledger if ELB has it already.
func (p *TargetPlan) planAdditions() {
	joined := map[string]time.Time{}
	for _, row := range slices.Concat(lo.Values(p.unwanted)...) {
		joined[row.Instance] = lo.Earliest(cmp.Or(joined[row.Instance], row.Joined()), row.Joined())
	}
	newRow := func(target model.Target, instance string, state model.RowState) model.Row {
		row := model.Row{GroupARN: p.Group.ARN, Target: target, Instance: instance, State: state, Since: p.Fleet.ReadAt}
		row.JoinedAt = cmp.Or(joined[instance], p.recorded[target].Joined())
		return row
	}
	for target, instance := range p.wanted {
		row, registered := p.recorded[target], p.Health[target].Registered()
		switch {
		case row.State == model.Present && (registered || !p.Scope.TargetHealth):
			if row.Leaving != (model.Leaving{}) {
				row.Leaving = model.Leaving{}
				p.Adopt = append(p.Adopt, row)
			}
		case registered && row.State != model.Removing && row.State != model.Left:
			p.Adopt = append(p.Adopt, newRow(target, instance, model.Present))
		case row.State != model.Present || p.repairs(RegisterKey(p.Group.Name), target):
			p.Register = append(p.Register, newRow(target, instance, model.Adding))
		}
	}
}

// putOffAdditions waits out the grace where new targets could take traffic before anybody has checked them: in a
// group that may fail open and is to lose the targets that it has, and while the catalog's selector is not the tags'.
func (p *TargetPlan) putOffAdditions(keptAny bool) {
	var v verdict
	switch {
	case len(p.Register) == 0:
		return
	case p.EntryPredatesPause && p.tagsChanged():
		v = waitFor("new targets wait for a full pass, because the tags were edited during a pause")
	case p.GraceEnds.IsZero():
		return
	case keptAny && p.failsOpen(), p.HealthErr != nil && len(p.unwanted) > 0, p.tagsChanged():
		v = waitUntil(p.GraceEnds, "new targets wait, because the tags have only just changed")
	case len(p.Deregister) > 0 && p.failsOpen(): // Once those have left, there may be no traffic to take.
		v = waitFor("new targets wait for the old ones to leave, because the tags have only just changed")
	default:
		return
	}
	p.Register = nil
	p.await(RegisterKey(p.Group.Name), v)
}
