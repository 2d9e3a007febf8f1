package plan

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// standing is what a group could do with traffic, once this pass has brought its targets in step.
type standing struct {
	// known is false if its targets were not read.
	known bool
	// targets counts those that stay or join, and whose instances run in a served zone. The next four count some of them.
	targets, healthy, failing, checking, unused int
	// notInUse counts the unused ones that ELB does not call stopped, as it can before EC2 does.
	notInUse int
	// doubtful counts the healthy ones that elbsync may have just removed.
	doubtful int
	// minHealthy is the group's min-healthy, or all of its reachable targets if those are fewer. It may be 0.
	minHealthy int
}

// needed returns how many targets must be healthy before the group is given traffic.
func (s standing) needed() int { return max(s.minHealthy, 1) }

// answers tells whether ELB has a target to send a request to. With none healthy it fails open.
func (s standing) answers() bool { return s.healthy+s.failing > 0 }

func (s standing) proven() bool { return s.healthy-s.doubtful >= s.needed() }

func (s standing) empty() bool { return s.known && s.targets == 0 }

// mayServe is also true if nobody knows. So a rule that gives a group requests must ask whether it is known.
func (s standing) mayServe() bool { return !s.known || s.answers() || s.checking > 0 }

func (s *standing) count(health model.Health) {
	s.targets++
	switch health.State {
	case model.Healthy:
		s.healthy++
	case model.Unhealthy, model.Unavailable:
		s.failing++
	case model.Unused:
		s.unused++
		s.notInUse += lo.Ternary(health.NotInUse(), 1, 0)
	default:
		s.checking++
	}
}

func (s ResourceState) standingOf(group model.TargetGroup) standing {
	result := standing{known: group.Targets != nil}
	if synced, found := s.synced(group); found {
		result = synced.standing()
	} else {
		for target, health := range group.Targets {
			if health.Serving() || lo.HasKey(group.Running, target) {
				result.count(health)
			}
		}
	}
	// ELB checks a group afresh once nothing has named it, and a read may still show the health that it had before.
	if ChangeLag.MayHide(s.Record.Status.Groups[group.Name].DetachedAt, s.Now) {
		result.healthy, result.doubtful, result.checking = 0, 0, result.checking+result.healthy
	}
	return result
}

// standingsIn returns the standing of each group that has a share of the route.
func (s ResourceState) standingsIn(route model.Route) []standing {
	return lo.Map(s.weightedGroups(route), func(group model.TargetGroup, _ int) standing { return s.standingOf(group) })
}

func (p TargetPlan) standing() standing {
	s := standing{known: p.HealthErr == nil, minHealthy: min(p.Group.Members.MinHealthy, len(p.reachable()))}
	leaving := lo.Keyify(p.leaving())
	for target, health := range p.Health {
		instance := p.instanceOf()[target.ID]
		if health.Registered() && !lo.HasKey(leaving, target) && (health.Serving() || p.runs(instance) && p.inServedZone(instance)) {
			s.count(health)
			s.doubtful += lo.Ternary(health.State == model.Healthy && p.mayHaveJustLeft(target), 1, 0)
		}
	}
	for _, row := range p.Register {
		if !p.Refused[row.Target] && !p.Health[row.Target].Registered() && p.inServedZone(row.Instance) {
			s.count(model.Health{})
		}
	}
	return s
}

// leaving returns the targets that this pass removes, and those that stay only until their group's share has moved.
func (p TargetPlan) leaving() []model.Target {
	return model.TargetsOf(slices.Concat(p.Deregister, p.givingWay))
}

// mayHaveJustLeft tells whether only recent reads vouch for a wanted target. A removal deletes the
// target's row, and a stale read of EC2 then has it entered again, while one of ELB still shows its old health.
func (p TargetPlan) mayHaveJustLeft(target model.Target) bool {
	row, recorded := p.recorded[target]
	return lo.HasKey(p.wanted, target) && (!recorded || ChangeLag.MayHide(row.Since, p.Fleet.ReadAt))
}
