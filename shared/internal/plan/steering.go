package plan

import (
	"cmp"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// healthWait is how long a group may take to earn its share before that is a problem.
const healthWait = 10 * time.Minute

// steering works out the next route of one place, from the route that it has and the health of the groups.
type steering struct {
	ResourceState
	progress Progress
	place    model.Place
	want     model.Rule
	from     model.Route
	// memory is updated along the way.
	memory  model.RouteMemory
	members []*member
	// startsAgain is set for a rule that exists, and is steered as a new one.
	startsAgain bool
	// keepsConditions is set while a rule keeps the old groups, for which its new conditions are not meant.
	keepsConditions bool
	// objection is why the declared route cannot be reached, however long the wait.
	objection verdict
}

func (s ResourceState) newSteering(place model.Place, p Progress) *steering {
	want, _ := s.declaredAt(place)
	st := &steering{ResourceState: s, progress: p, place: place, want: want, memory: s.Record.Status.Routes[place]}
	st.from, st.memory.Interrupted = s.routeOrStopgap(place)
	st.findMembers()
	if st.retargets() && !st.some(func(m *member) bool { return m.present > 0 && m.mayServe() }) && !s.servesAfterUpkeep(place, p) {
		// It serves none of its old requests, and must not fail those that it would gain, so it starts again as a new rule.
		st.from, st.members, st.startsAgain = model.Route{}, nil, true
		st.findMembers()
	}
	return st
}

// retargets tells whether a forwarding rule of a listener that serves is to take other requests than it does.
func (st *steering) retargets() bool {
	forwards := len(st.from.Forward) > 0 && len(st.want.Action.Forward) > 0 && !st.from.Parked()
	return forwards && !model.SameConditions(st.from.Conditions, st.want.Conditions) && st.hasClients(st.place.Port)
}

// next returns the route to set now, and what keeps it from being the declared one.
// The route is zero if none of its groups is set up yet.
func (st *steering) next() (model.Route, verdict) {
	action, route := st.want.Action, model.Route{Conditions: st.want.Conditions}
	switch {
	case action.Response != model.Response{}:
		route.Response = action.Response
	case action.Redirect != model.Redirect{}:
		route.Redirect = action.Redirect
	case st.staysClosed():
		for _, m := range st.members {
			m.awaited = m.declared > 0 && !st.admits(m, true)
		}
		route = lo.Ternary(answersItself(st.from), st.from, st.parkedRoute(st.parkable()))
	default:
		route = st.weighedRoute()
	}
	heirs, v := st.heirs(), st.verdict()
	st.memory.Heirs = namesOf(heirs)
	if m, checked := lo.Find(heirs, func(m *member) bool { return m.checking > 0 }); checked && (v.goes() || !v.until.IsZero()) {
		v = waitFor("an empty group keeps its share until %s is healthy", m.name) // No event will tell of that.
	}
	return route, v
}

// weighedRoute returns the route that health allows, and notes what it takes to give yielded shares back.
func (st *steering) weighedRoute() model.Route {
	st.weigh()
	st.memory.Yielded = lo.FilterMap(st.members, func(m *member, _ int) (string, bool) { return m.name, m.yielded })
	st.memory.Shares = nil
	for _, m := range st.members {
		if share := lo.Ternary(m.yielded, m.declared, m.weight); share > 0 && len(st.members) > 1 {
			st.memory.Shares = lo.Assign(st.memory.Shares, map[model.GroupID]int32{st.idOf(m.name): share})
		}
	}
	return st.forward()
}

func answersItself(route model.Route) bool {
	return route.Response != model.Response{} || route.Redirect != model.Redirect{}
}

// closed tells whether the place forwards no request, while its clients are served some other way.
func (st *steering) closed() bool {
	isNewRule := st.from.IsZero() && st.place.Priority != 0 && st.hasClients(st.place.Port)
	return isNewRule || st.from.Parked() || answersItself(st.from)
}

// staysClosed keeps a new rule parked until all its groups are healthy. A page or a redirect ends once
// most of the traffic has a healthy group, so that a sick canary cannot prolong a maintenance.
func (st *steering) staysClosed() bool {
	var admitted, awaited int32
	patient := !answersItself(st.from) && !st.Options.Force
	for _, m := range st.members {
		if st.admits(m, true) {
			admitted += m.declared
		} else if patient || !m.empty() {
			awaited += m.declared
		}
	}
	return st.closed() && (admitted <= awaited || patient && awaited > 0)
}

// forward returns the route with the members that have weight, and those that ELB is to check beside them.
func (st *steering) forward() model.Route {
	in := st.where(hasWeight)
	if len(in) == 0 {
		return model.Route{}
	}
	awaited, standbys := lo.FilterReject(lo.Without(st.members, in...), func(m *member, _ int) bool { return m.awaited })
	for _, m := range append(awaited, standbys...) {
		if !m.listed || !m.setUp && !m.attached || st.leavesAtWeightZero(m) {
			continue
		}
		switch why := st.cannotCheck(m, in); {
		case why != "":
			st.objection = cmp.Or(st.objection, holdAs(api.ReplacementRequired, "%s cannot be health-checked beside the groups that "+
				"have the traffic, because %s; undo the edit, or replay with force to switch unchecked", m.name, why))
		case m.known || m.attached: // One that could not be read may be empty, and so may have to stay out.
			in = append(in, m)
		}
	}
	route := st.routeOf(in, func(m *member) int32 { return m.weight })
	route.Conditions = st.want.Conditions
	if st.keepsConditions {
		route.Conditions = st.from.Conditions
	}
	return route
}

// leavesAtWeightZero tells whether a group without a share is taken out of the route. An NLB closes the connections
// of a group that falls to weight 0, and counts an empty one against its zones. Stickiness overrides any weight.
func (st *steering) leavesAtWeightZero(m *member) bool {
	if st.Resource.Kind != api.KindNetwork {
		return m.empty() && st.some(func(m *member) bool { return st.stickyFor(m.name) > 0 })
	}
	serves := st.ruleNow(st.place).Route.Weight(m.ref) > 0 && !st.from.Names(m.ref)
	return m.empty() || serves && (m.declared > 0 || m.successor)
}

// cannotCheck says why a group cannot be in the route at weight 0, or returns "".
func (st *steering) cannotCheck(m *member, in []*member) string {
	attachedAt := lo.Latest(st.memory.SetAt, cmp.Or(st.memory.Awaited[m.name], st.Now))
	attached := m.attached && st.ruleNow(st.place).Route.Names(m.ref) // Somebody may have taken it out.
	if attached && m.targets > 0 && m.notInUse == m.targets && !targetLag.MayHide(attachedAt, st.Now) && st.Resource.State == "active" {
		st.memory.Detached = lo.Assign(st.memory.Detached, map[string]string{m.name: "ELB left its targets unused at weight 0"})
	}
	other, listener := in[0], st.listenerNow(st.place.Port)
	switch {
	case st.memory.Detached[m.name] != "":
		return st.memory.Detached[m.name]
	case len(in) == model.MaxForward:
		return fmt.Sprintf("an action takes only %d groups", model.MaxForward)
	case st.Resource.Kind != api.KindNetwork:
	case (m.shape.Protocol == tls) != (other.shape.Protocol == tls), m.shape.AddressType != other.shape.AddressType:
		return "an NLB cannot mix groups that differ in " + shapeDifference(other.shape, m.shape)
	case listener.Protocol == tls && st.stickyFor(m.name)+st.stickyFor(other.name) > 0:
		return "a TLS listener cannot have a sticky group among several"
	}
	return ""
}

// parkable returns the members that ELB can be given to check.
func (st *steering) parkable() []*member {
	return st.where(func(m *member) bool { return m.listed && (m.setUp || st.inUse(st.Groups[m.name])) })
}

// parkedRoute returns the route that has ELB check the groups and send them nothing. It is zero if there are none.
func (st *steering) parkedRoute(members []*member) model.Route {
	members = lo.UniqBy(members, func(m *member) string { return m.name })
	if len(members) == 0 {
		return model.Route{}
	}
	route := st.routeOf(members[:min(len(members), model.MaxForward)], func(*member) int32 { return 1 })
	route.Conditions = model.ParkedConditions
	return route
}

func (st *steering) routeOf(members []*member, weight func(*member) int32) (route model.Route) {
	route.Forward = model.Shares(lo.Map(members, func(m *member, _ int) model.Share { return model.Share{Group: m.ref, Weight: weight(m)} })...)
	seconds := lo.Max(lo.Map(members, func(m *member, _ int) int32 { return st.stickyFor(m.name) }))
	// A group on its way out of a TLS listener's action may be due to become sticky, which that action cannot be.
	route.Sticky = seconds > 0 && len(members) > 1 && st.listenerNow(st.place.Port).Protocol != tls
	if route.Sticky && st.Resource.Kind == api.KindApplication {
		route.StickySeconds = seconds
	}
	return route
}

// verdict also notes since when each group has been awaited.
func (st *steering) verdict() verdict {
	awaited, since := st.where(func(m *member) bool { return m.awaited }), map[string]time.Time{}
	for _, m := range awaited {
		since[m.name] = cmp.Or(st.memory.Awaited[m.name], st.Now)
	}
	st.memory.Awaited = since
	if len(awaited) == 0 || !st.objection.goes() {
		return st.objection
	}
	m := lo.EarliestBy(awaited, func(m *member) time.Time { return since[m.name] })
	kept := "the other groups keep the traffic"
	if st.closed() && !st.some(hasWeight) {
		kept = lo.Ternary(answersItself(st.from), "the "+nounOf(st.place)+" answers as before", "the rule stays parked")
	}
	why := fmt.Sprintf("%s, because %s has %s and needs %d", kept, m.name, count(m.healthy, "healthy target"), m.needed())
	if unread, found := lo.Find(st.members, func(m *member) bool { return m.setUp && !m.known }); found {
		why = fmt.Sprintf("%s, because the health of %s could not be read", kept, unread.name)
	} else if m.healthy >= m.needed() && !m.setUp {
		why = fmt.Sprintf("%s, because the settings of %s have not all been applied", kept, m.name)
	} else if m.healthy >= m.needed() && (st.justYielded(m) || m.doubtful > 0) {
		why = fmt.Sprintf("%s, because the targets of %s have only just changed, and a read may still show their old health", kept, m.name)
	}
	switch ends := since[m.name].Add(healthWait); {
	case !ends.After(st.Now):
		return holdAs(api.RemovalHeld, "for 10 minutes or more, %s; check its selector and health check, undo the edit, or replay with force", why)
	case lo.EveryBy(awaited, (*member).empty): // The event of its first instance brings the next pass.
		return boundedWait(ends, "%s", why)
	}
	return boundedWait(time.Time{}, "%s", why)
}
