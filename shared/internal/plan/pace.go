package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// The pace keeps a slip with many instances' tags from taking most of a large group at once.
const (
	// pacePeriod is how long it takes a group to halve, and how long a target that has left is remembered.
	pacePeriod = 10 * time.Minute
	// pacedSize is the smallest group that is paced.
	pacedSize = 10
)

// pace holds the removals of deselected instances if they would leave fewer than half of the baseline.
func (p *TargetPlan) pace(removals []removal) {
	due := lo.FilterMap(removals, func(r removal, i int) (*removal, bool) {
		return &removals[i], r.cause >= deselected && r.verdict.goes() && p.counts()[r.Instance].all == 0
	})
	if len(due) == 0 || p.Group.Members.MinHealthy == 0 {
		return
	}
	baseline := p.baseline()
	if baseline < pacedSize {
		return
	}
	carrying := p.instancesCarrying(removals)
	leaving := lo.Keyify(lo.Map(due, func(r *removal, _ int) string { return cmp.Or(r.Instance, r.ID) }))
	remaining := len(lo.OmitByKeys(carrying, lo.Keys(leaving)))
	// Those that have left within the period count as the group's, or it could halve again at once.
	left := len(lo.UniqBy(p.left, func(row model.Row) string { return row.Instance }))
	halving := halving{room: len(carrying) - (len(carrying)+left+1)/2, let: map[string]bool{}}

	for _, r := range due {
		r.verdict = guard(*r, p.forces(r.Row), func(r removal) verdict {
			if 2*remaining >= baseline || !r.keepsTraffic() || halving.lets(r) {
				return verdict{}
			}
			next := lo.Ternary(p.Group.Members.Strict, api.TagGuard+" is strict", "the group now halves every 10 minutes")
			return holdAs(api.RemovalHeld, "only %d of the group's %d instances would still serve, and %s; "+
				"check the selector and the instances' tags, or replay with force", remaining, baseline, next)
		})
		for i, row := range r.rows {
			if r.verdict.goes() && row.State != model.Left && p.isEligible(row.Instance) {
				r.rows[i].UnwantedSince, r.rows[i].LeftAt = cmp.Or(row.UnwantedSince, p.Fleet.ReadAt), p.Fleet.ReadAt
			}
		}
	}
}

// halving lets so many instances go, of those that have been kept for a whole period.
type halving struct {
	room int
	let  map[string]bool
}

func (h halving) lets(r removal) bool {
	ripe := !r.UnwantedSince.IsZero() && r.Fleet.ReadAt.Sub(restarted(r.UnwantedSince, r.Pause)) >= pacePeriod
	if ripe && !r.Group.Members.Strict && len(h.let) < h.room {
		h.let[r.Instance] = true
	}
	return h.let[r.Instance]
}

// instancesCarrying returns the instances, and unknown addresses, that carry traffic and are not about to leave for good.
func (p *TargetPlan) instancesCarrying(removals []removal) map[string]struct{} {
	going := map[model.Target]bool{}
	for _, r := range removals {
		going[r.Target] = r.cause < deselected && r.verdict.goes()
	}
	carrying := map[string]struct{}{}
	for target := range p.Health {
		if instance := p.instanceOf()[target.ID]; p.carriesTraffic(target, instance) && !going[target] {
			carrying[cmp.Or(instance, target.ID)] = struct{}{}
		}
	}
	return carrying
}

// baseline is the most instances that the group wanted at once, of those that it has now or had
// within the period. Those that have since been stopped or drained do not count.
func (p *TargetPlan) baseline() int {
	type span struct{ from, until time.Time }
	now, spans := p.Fleet.ReadAt, map[string]span{}
	for _, instance := range p.wanted {
		spans[instance] = span{now, now.Add(time.Second)}
	}
	for _, row := range slices.Concat(slices.Concat(lo.Values(p.unwanted)...), lo.Values(p.recorded), p.left) {
		if known := spans[row.Instance]; row.State != "" && p.isEligible(row.Instance) {
			from := lo.Earliest(cmp.Or(known.from, row.Joined()), row.Joined())
			spans[row.Instance] = span{from, lo.Latest(known.until, cmp.Or(row.UnwantedSince, now))}
		}
	}
	var starts, ends []time.Time
	for _, s := range spans {
		starts, ends = append(starts, s.from), append(ends, s.until)
	}
	slices.SortFunc(starts, time.Time.Compare)
	slices.SortFunc(ends, time.Time.Compare)
	most, ended := 0, 0
	for i, start := range starts {
		for ended < len(ends) && !ends[ended].After(start) {
			ended++
		}
		most = max(most, i+1-ended)
	}
	return most
}

// countsForPace tells whether a target that has left is still part of the baseline. A strict group
// does not halve, so there it is for as long as other targets may be kept.
func (p *TargetPlan) countsForPace(left model.Row, anyKept bool) bool {
	return p.isEligible(left.Instance) && (p.Fleet.ReadAt.Sub(restarted(left.LeftAt, p.Pause)) < pacePeriod || p.Group.Members.Strict && anyKept)
}

// isEligible tells whether the instance could be in a group, if a selector matched it.
func (p *TargetPlan) isEligible(instance string) bool {
	reason, _ := exclusionReason(p.Fleet, instance)
	return reason == ""
}
