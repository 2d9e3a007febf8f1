package plan

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file decides the weights of a steered route. docs/routing.md describes the rules.

// weigh gives each member its weight for the next route.
func (st *steering) weigh() {
	gated := st.gated()
	for _, m := range st.members {
		m.awaited = m.awaited || st.rises(m) && !st.admits(m, gated)
		m.yielded = m.yielded || !gated && m.empty()
		m.weight = lo.Ternary(m.awaited, m.present, m.declared)
	}
	blockers := st.keepAwaitedShares(gated)
	if st.losesAllHealth() || len(st.where(hasWeight)) > model.MaxForward {
		blockers = st.where(func(m *member) bool { return m.declared > 0 && m.healthy == 0 })
		st.keepPresentWeights()
	}
	if st.keepsConditions = st.retargets() && !st.suitsNewConditions(); st.keepsConditions {
		st.keepPresentWeights()
	}
	st.yield()
	for _, m := range st.members {
		m.yielded = m.yielded && m.declared > 0 && m.weight == 0
		// Nobody waits for a group that is merely empty, unless an edit does.
		m.awaited = m.awaited && (!m.yielded || !m.empty()) || slices.Contains(blockers, m)
	}
	if st.keepsConditions && !st.some(func(m *member) bool { return m.awaited }) { // New conditions must not wait in silence.
		for _, m := range st.members {
			m.awaited = m.declared > 0 && m.healthy == 0
		}
	}
}

// suitsNewConditions tells whether the groups with weight have all been read and are meant for a rule's new requests, and one can answer them.
func (st *steering) suitsNewConditions() bool {
	weighted := st.where(hasWeight)
	return lo.EveryBy(weighted, func(m *member) bool { return m.listed && (m.known || st.Options.Force) }) &&
		slices.ContainsFunc(weighted, func(m *member) bool { return m.mayServe() || m.unused > 0 })
}

// keepAwaitedShares leaves the traffic that awaited groups are to get with the groups that have it, and returns those awaited groups.
func (st *steering) keepAwaitedShares(gated bool) (blockers []*member) {
	leavers := st.where(func(m *member) bool { return gated && m.present > 0 && m.declared == 0 })
	// A group that has yielded holds up no edit, unless that edit would leave its share to fewer groups.
	blockers = st.where(func(m *member) bool { return m.awaited && !m.successor && (!m.yielded || len(leavers) > 0) })
	switch admitted := st.some(func(m *member) bool { return m.weight > 0 && m.present == 0 }); {
	case len(blockers) == 0:
	case !admitted:
		st.keepPresentWeights()
	default:
		st.divide(lo.SumBy(blockers, func(m *member) int32 { return m.declared }), leavers)
	}
	return blockers
}

// divide shares a weight among the groups that are to leave. Those that are not known to be healthy keep traffic,
// since they may serve by failing open, but get no more of it than they have.
func (st *steering) divide(weight int32, leavers []*member) {
	leavers = lo.Reject(leavers, func(m *member, _ int) bool {
		stickyOnTLS := st.listenerNow(st.place.Port).Protocol == tls && st.stickyFor(m.name) > 0 // It cannot share the action.
		return stickyOnTLS || m.known && !m.answers()
	})
	present := func(m *member) int32 { return m.present }
	sick, sound := lo.FilterReject(leavers, func(m *member, _ int) bool { return m.healthy == 0 })
	had, get := lo.SumBy(st.members, present), lo.SumBy(st.members, func(m *member) int32 { return m.weight })+weight
	if len(sound) == 0 { // Nobody takes what the sick groups may not have, so only the other groups measure their shares.
		had, get = had-lo.SumBy(sick, present), get-weight
	}
	rest := weight
	for _, m := range sick {
		m.weight = min(weight*m.present/lo.SumBy(leavers, present), model.MaxWeight)
		if had > 0 {
			m.weight = min(m.weight, m.present*get/had)
		}
		rest -= m.weight
	}
	for _, m := range sound {
		m.weight = min(max((rest+int32(len(sound))-1)/int32(len(sound)), 1), model.MaxWeight)
	}
}

func hasWeight(m *member) bool { return m.weight > 0 }

// gated tells whether a group must be healthy to get traffic. It need not be if nothing could serve meanwhile,
// but a fleet that is stopped for a while must not let an unhealthy group in.
func (st *steering) gated() bool {
	return st.closed() || st.some(func(m *member) bool {
		// A healthy group that waits in the route could serve at once, even if those with the traffic cannot.
		standsBy := m.attached && m.declared > 0 && m.setUp && m.proven()
		return standsBy || m.present > 0 && (m.mayServe() || m.declared > 0 || len(st.memory.Awaited) > 0)
	})
}

// rises tells whether the tags give the group traffic that it does not have.
func (st *steering) rises(m *member) bool {
	if m.present == 0 {
		return m.declared > 0
	}
	// It is compared only with the groups that have a share and may be healthy. The rest may lose their weight, or never get it.
	healthy := st.where(func(other *member) bool { return other != m && other.present > 0 && other.healthy > 0 })
	gainsOnUnknown := st.some(func(other *member) bool { return other.present > 0 && !other.known && m.gainsOn(other) })
	// Beside a healthy group an empty one gains nothing, because it yields its share.
	return m.declared > m.present && (!m.empty() && m.gainsOn(healthy...) || gainsOnUnknown)
}

// gainsOn tells whether the tags give the group more traffic than it has, measured against these groups together.
func (m *member) gainsOn(others ...*member) bool {
	declared := lo.SumBy(others, func(other *member) int32 { return other.declared })
	present := lo.SumBy(others, func(other *member) int32 { return other.present })
	return m.declared*present > m.present*declared
}

// admits tells whether a group whose weight rises gets it now.
func (st *steering) admits(m *member, gated bool) bool {
	switch {
	case m.present > 0:
		return m.healthy > 0 || st.Options.Force && !m.empty()
	case !m.setUp:
		return false
	case !gated:
		return !m.empty() || !st.some(func(other *member) bool { return other.setUp && other.declared > 0 && !other.empty() })
	}
	return m.proven() && !st.justYielded(m) || st.Options.Force && m.targets > 0 && !overlaps(RegisterKey(m.name), st.progress.Unfinished)
}

// justYielded tells whether the group gave up its share so lately that a read may still show the targets which it has lost.
func (st *steering) justYielded(m *member) bool {
	return m.yielded && yieldLag.MayHide(st.memory.SetAt, st.Now)
}

func (st *steering) keepPresentWeights() {
	alone := len(st.where(func(m *member) bool { return m.present > 0 })) == 1
	for _, m := range st.members {
		m.weight = m.present
		if alone && m.present > 0 { // Any weight gives it all the traffic, so it may as well show the declared one.
			m.weight = cmp.Or(m.declared, m.present)
		}
	}
}

// losesAllHealth tells whether the traffic would go from healthy groups to none. Even force moves none to empty groups.
func (st *steering) losesAllHealth() bool {
	keeps := st.some(func(m *member) bool { return m.weight > 0 && (m.healthy > 0 || st.Options.Force && m.targets > 0) })
	leaves := st.some(func(m *member) bool { return m.present > 0 && m.weight == 0 && (m.healthy > 0 || !m.known) })
	return leaves && !keeps
}

// heirs returns the groups that could take over from one that is empty, and has kept its share because none of them is healthy.
func (st *steering) heirs() []*member {
	return st.where(func(heir *member) bool {
		return heir.declared > 0 && st.some(func(m *member) bool { return m != heir && m.weight > 0 && m.empty() })
	})
}

// yield has the groups that cannot answer give their shares to healthy ones, because ELB would answer those with errors.
func (st *steering) yield() {
	idle := st.where(func(m *member) bool {
		// An NLB may never check a group at weight 0, so one whose checks are under way keeps its weight there.
		return m.weight > 0 && (m.empty() || m.known && !m.answers() && st.Resource.Kind == api.KindApplication)
	})
	takers := st.where(func(m *member) bool {
		return m.healthy > 0 && (m.weight > 0 || m.declared > 0 && (m.setUp || m.attached) && !st.keepsConditions)
	})
	if len(idle) == 0 || len(takers) == 0 {
		return
	}
	for _, m := range idle {
		m.weight, m.yielded, m.awaited = 0, true, m.declared > 0
	}
	if !slices.ContainsFunc(takers, hasWeight) {
		for _, m := range takers {
			m.weight, m.awaited = m.declared, false
		}
	}
}
