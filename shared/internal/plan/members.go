package plan

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file says which groups have a part in a steered route.

// member is a group that an action declares, or that has some of its traffic.
type member struct {
	standing
	name, ref string
	shape     model.Shape
	// listed is false for a group that is in the route only because it has traffic.
	listed bool
	// setUp is true once the group exists, with its health check and attributes.
	setUp bool
	// attached is true if the present route names it.
	attached bool
	// declared is the weight in the tags, present that in the present route, and weight that in the next.
	declared, present, weight int32
	// successor marks a group that is to replace another member, and has no declared weight until it does.
	successor bool
	// awaited marks a group that has less than its share until it is healthy.
	awaited bool
	// yielded marks one that lost its share, or never had it, only because it had no target.
	yielded bool
}

func (st *steering) newMember(group model.TargetGroup) *member {
	ref := refOf(group)
	return &member{
		standing: st.standingOf(group), name: group.Name, ref: ref, shape: group.Shape,
		setUp: group.Ours && !overlaps(groupKey(group.Name), st.unfinishedFor(group)), attached: st.from.Names(ref),
		present: lo.Ternary(st.from.Parked(), 0, st.from.Weight(ref)), yielded: slices.Contains(st.memory.Yielded, group.Name),
	}
}

// findMembers lists the declared groups, and then ours that have traffic and are to lose it.
func (st *steering) findMembers() {
	for _, to := range st.want.Action.Forward {
		st.members = append(st.members, st.membersFor(to)...)
	}
	for _, group := range st.weightedGroups(st.from) {
		if group.Ours && !st.from.Parked() && !st.want.Action.Names(st.idOf(group.Name)) {
			st.members = append(st.members, st.newMember(group))
		}
	}
}

// membersFor returns the target group of a declared group. While it cannot take over from
// the group that it replaces, that one stands in for it.
func (st *steering) membersFor(to model.WeightedGroup) []*member {
	want, _ := st.Declaration.Group(to.ID)
	name := model.GroupName(st.Resource, want)
	m := st.newMember(lo.ValueOr(st.Groups, name, model.TargetGroup{Name: name}))
	m.listed, m.declared, m.shape = true, to.Weight, want.Shape

	group, replacing := lo.Find(st.weightedGroups(st.from), func(g model.TargetGroup) bool { return st.precedes(g, want) && !st.from.Parked() })
	if !replacing && !m.setUp && m.present == 0 {
		group, replacing = st.predecessor(want)
	}
	if !replacing {
		return []*member{m}
	}
	old := st.newMember(group)
	if m.setUp && st.takesOver(m, old, want) {
		m.present, m.yielded = max(m.present, old.present), old.yielded
		return []*member{m}
	}
	old.listed, old.setUp, old.declared = true, true, to.Weight
	if !want.AutoReplace || !m.setUp && !m.attached {
		return []*member{old}
	}
	m.successor, m.awaited, m.declared, m.present = true, true, 0, 0
	return []*member{old, m}
}

// takesOver tells whether a group gets the weight of the one that it replaces.
func (st *steering) takesOver(m, old *member, want model.Group) bool {
	if want.AutoReplace && !st.forced(m.name) {
		// A fleet that is stopped for a while must not end the wait. Beside other groups an empty one gains nothing,
		// and ELB's refusing it would keep them from taking over its share.
		return m.proven() || !old.mayServe() && (!m.empty() || len(st.weightedGroups(st.from)) == 1) && (m.healthy > 0 || !lo.HasKey(st.memory.Awaited, m.name))
	}
	if overlaps(RegisterKey(m.name), st.progress.Unfinished) {
		return false
	}
	v := verdict{}
	if old.mayServe() {
		v = cmp.Or(st.hasTargets(m.name), st.holdsAllThatFailOpen(m.name, old.name))
	}
	st.objection = cmp.Or(st.objection, v)
	return v.goes()
}

func (st *steering) where(test func(m *member) bool) []*member {
	return lo.Filter(st.members, func(m *member, _ int) bool { return test(m) })
}

func (st *steering) some(test func(m *member) bool) bool {
	return slices.ContainsFunc(st.members, test)
}

func namesOf(members []*member) []string {
	return lo.Map(members, func(m *member, _ int) string { return m.name })
}
